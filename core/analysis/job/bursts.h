#pragma once

#include "core/analysis/job/traffic.h"

namespace fg {

/// The steps [from, to).
struct StepSpan {
    std::size_t from = 0;
    std::size_t to = 0;

    [[nodiscard]] std::size_t size() const { return to - from; }
    [[nodiscard]] std::span<const double> of(std::span<const double> values) const
    {
        return values.subspan(from, size());
    }
};

/// Writing that stands out from what goes on all the time.
struct WriteBurst {
    StepSpan steps;
    /// Beyond the steady writing.
    double bytes = 0;
    /// In seconds: the mean time of its bytes.
    double centre = 0;
};

/// The bursts that are alike in size, and so are taken for checkpoints. Each was seen whole.
struct BurstSeries {
    std::vector<WriteBurst> bursts;
    /// In seconds. It takes two.
    std::optional<double> interval;
    /// They came at even intervals, over most of the job.
    bool regular = false;
};

/// `written` is in bytes per second, and `job` is the time in which checkpoints are to be expected.
BurstSeries findBursts(std::span<const double> written, StepSpan job, double stepSeconds);

/// The lower of two in the middle. 0 of none.
double medianOf(std::vector<double> values);

} // namespace fg

#pragma once

#include "core/measure/histogram.h"

namespace fg {

/// What is slow for one run, judged by its own usual level.
class TailGauge {
public:
    /// From the run's latencies in order of time. With too few of them, nothing is slow.
    explicit TailGauge(std::span<const Histogram* const> course);

    /// The latency beyond which an operation is slow.
    [[nodiscard]] std::optional<Duration> limit() const { return limit_; }
    /// 0 unless they are over one in a hundred.
    [[nodiscard]] std::uint64_t slowIn(const Histogram& latency) const;
    /// Whether there are more slow ones than the run's usual share would often give. It bounds an episode.
    [[nodiscard]] bool isRaised(const Histogram& latency) const;
    /// Whether there are so many that chance gives this less than once in ten million tries. It makes an episode.
    [[nodiscard]] bool standsOut(const Histogram& latency) const;

private:
    [[nodiscard]] double surprise(const Histogram& latency) const;

    std::optional<Duration> limit_;
    double usualShare_ = 0;
};

} // namespace fg

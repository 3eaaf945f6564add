#pragma once

#include "core/analysis/metric.h"
#include "core/analysis/verdict.h"

#include <span>

namespace fg {

/// A value with its 95% interval, which takes at least two repeats on each side.
struct Estimate {
    struct Bounds {
        double low = 0;
        double high = 0;
    };
    double value = 0;
    std::optional<Bounds> bounds;
};

/// The candidate's mean minus the baseline's, with Welch's interval. Neither may be empty.
Estimate welchDifference(std::span<const double> baseline, std::span<const double> candidate);

/// One metric of a candidate against the baseline.
struct Contrast {
    /// Of the geometric means. None when a value is zero, or for stall near zero.
    std::optional<Estimate> ratio;
    /// In points; for stall only.
    std::optional<Estimate> difference;
    Verdict verdict = Verdict::Unclear;
    /// A side that rests on unfinished work can be shown to be worse, and never to be better.
    bool baselineIsLowerBound = false;
    bool candidateIsLowerBound = false;
};

/// Whether two values differ so much that "no clear difference" would be misread as "alike".
bool farApart(const Metric& metric, double one, double other);

/// From each side's value in each repeat.
Contrast contrast(const Metric& metric, std::span<const double> baseline, std::span<const double> candidate);

} // namespace fg

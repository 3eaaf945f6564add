#pragma once

#include "core/analysis/decision/outcome.h"
#include "core/analysis/decision/requirement.h"
#include "core/analysis/decision/requirement_doubts.h"

namespace fg {

/// One candidate against one requirement.
struct Judgement {
    /// "1.90 ms", "≥ 1.90 s". Empty without a value.
    [[nodiscard]] std::string valueText() const;
    /// "1.80 to 2.10 ms". Empty without an interval.
    [[nodiscard]] std::string intervalText() const;
    /// All the obstacles' remedies.
    [[nodiscard]] std::string settle() const;

    Outcome outcome = Outcome::Unproven;
    /// Empty unless it is unproven.
    std::vector<Obstacle> obstacles;

    /// From the merged counts of all repeats, or of each repeat's worst node.
    std::optional<double> value;
    Unit unit = Unit::Nanoseconds;
    bool lowerBound = false;
    std::vector<double> repeats;
    /// Of the repeats' mean.
    std::optional<Estimate::Bounds> interval;
    /// The worst node, if one was asked for and it was the same of several in every repeat.
    std::string host;
    bool simulated = false;
};

/// On one workload at one scale. The requirement must have its metric.
Judgement judge(const Requirement& requirement, const Standing& standing);

/// Whether there was any such operation, or any GPU. Without one, a rate reads zero and is no finding.
bool occurredIn(const Metric& metric, const Standing& standing);

} // namespace fg

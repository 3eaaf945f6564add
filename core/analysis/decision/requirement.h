#pragma once

#include "core/analysis/matching.h"
#include "core/analysis/metric.h"
#include "core/record/document.h"
#include "core/terms/term.h"

namespace fg {

/// A [[requirement]], read.
struct Requirement {
    explicit Requirement(Term written);

    /// "≤ 2.00 ms", "from 1.00 ms to 2.00 ms".
    [[nodiscard]] std::string limitText() const;
    /// "read p99 ≤ 2.00 ms", "worst node's read p99 ≤ 2.00 ms".
    [[nodiscard]] std::string condition() const;
    /// Its name, or else its workload and condition.
    [[nodiscard]] std::string title() const;
    [[nodiscard]] std::vector<doc::Limit> limits() const;
    /// Whether it names the set's workload, or the sweep, mix or suite that the set is part of, at the set's scale.
    [[nodiscard]] bool concerns(const MatchedSet& set) const;

    Term term;
    std::string workload;
    /// Empty for every scale.
    std::string scale;
    /// None when it or a limit cannot be read, as a later version may have written them. Nothing then passes.
    std::optional<Metric> metric;
    bool ofWorstNode = false;
    std::optional<double> atMost;
    std::optional<double> atLeast;
};

/// In their order.
std::vector<Requirement> requirementsIn(const Terms& terms);

/// The lines to draw across that metric of the set, pooled over nodes.
std::vector<doc::Limit> limitsOn(const Terms& terms, const MatchedSet& set, const Metric& metric);

} // namespace fg

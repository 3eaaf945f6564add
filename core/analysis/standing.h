#pragma once

#include "core/analysis/contrast.h"
#include "core/analysis/result.h"

namespace fg {

/// One candidate's repeats of one workload at one scale.
struct Standing {
    explicit Standing(std::vector<Result> results, std::vector<const Run*> others = {});

    [[nodiscard]] const Run& run() const { return repeats.front().run; }
    /// The metric in each repeat in which it is known.
    [[nodiscard]] std::vector<double> values(const Metric& metric) const;
    /// Whether the metric rests on unfinished work, in the pool or in any repeat.
    [[nodiscard]] bool isLowerBound(const Metric& metric) const;
    /// The pooled value: "1.90 ms", "≥ 1.90 s", or "–" when it is not known.
    [[nodiscard]] std::string text(const Metric& metric) const;

    struct WorstNode {
        std::string host;
        double value = 0;
        bool lowerBound = false;
    };
    [[nodiscard]] std::optional<WorstNode> worstNode(const Metric& metric) const;
    /// "gpu03: 4.10 ms". Empty for a single node.
    [[nodiscard]] std::string worstNodeText(const Metric& metric) const;
    /// Whether any of its runs failed that the user has not excluded.
    [[nodiscard]] bool hasFailed() const;
    /// One of each code, from the first run that has it. Runs that failed or are left out come first.
    [[nodiscard]] std::vector<Caveat> caveats() const;

    /// On the same nodes; never empty.
    std::vector<Result> repeats;
    /// The same trials that failed, were excluded or ran elsewhere. Best of several tries must not pass unseen.
    std::vector<const Run*> leftOut;
    /// All repeats, from merged counts.
    Interval pooled;
};

/// Whether the metric is of a staged copy, and so says nothing of the candidate.
bool isOfLocalDisks(const Metric& metric, const Run& run);

/// Always `unclear` for what never reached either candidate (the null engine, a staged copy), for a metric without
/// meaning, and when the side that looks better is a lower bound. Stall may be one, if the rest of its pause could
/// not close the gap.
Contrast contrast(const Metric& metric, const Standing& baseline, const Standing& candidate);

/// One sentence on the governing metric, which says no more than the intervals allow. Runs that did not complete
/// take no part.
std::string finding(std::span<const Standing> standings);
/// The same on any metric.
std::string finding(std::span<const Standing> standings, const Metric& metric);
/// " A run failed on B.", to follow a finding. Empty without candidates.
std::string failureNote(std::span<const std::string> candidates);

} // namespace fg

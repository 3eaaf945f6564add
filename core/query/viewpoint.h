#pragma once

#include "core/record/series.h"

#include <map>

namespace fg {

/// How a set of runs is read. Candidates go by their real names here, also while those are hidden.
struct Lens {
    /// Empty for the first candidate with complete runs.
    std::string baseline;
    /// Empty for the one that the workload's kind draws.
    std::string operation;
    /// "p50", "p99.95", "max".
    std::string percentile = "p99";
    /// 0 for all, pooled.
    int repeat = 0;
    /// The keys of other choices. Their candidates that are missing here are shown too, and nothing gets a verdict.
    std::vector<std::string> beside;
    bool hideNames = false;

    bool operator==(const Lens&) const = default;
};

/// All that a bookmark keeps of Compare.
struct Viewpoint {
    /// Of a choice or of one of its values. A merge or an exclusion can change keys, so the names stand in for it.
    std::string key;
    std::string workload;
    std::string scale;
    std::string value;
    Lens lens;
    bool columns = false;
    /// Whose nodes are shown. Empty for the candidate that does worst.
    std::string candidate;
    std::optional<Band> selection;
    std::optional<double> playhead;

    bool operator==(const Viewpoint&) const = default;
};

using StoredView = std::map<std::string, std::string>;

/// Without `hideNames`, which belongs to the meeting and not to the view.
StoredView storedForm(const Viewpoint& viewpoint);
/// What is missing or makes no sense is left at its default.
Viewpoint viewpointOf(const StoredView& stored);

/// From what a user typed: "99.9", "P99,9 %", "max". None unless it is "max" or lies above 0 and below 100.
std::optional<std::string> percentileNamed(std::string_view text);

} // namespace fg

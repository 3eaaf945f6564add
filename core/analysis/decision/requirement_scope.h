#pragma once

#include "core/analysis/decision/requirement.h"
#include "core/analysis/standing.h"

#include <functional>

namespace fg {

/// A set's standings, in the order of its entries.
using StandingsOf = std::function<const std::vector<Standing>&(const MatchedSet&)>;

/// One workload at one scale, on which a requirement must hold.
struct Case {
    std::string workload;
    std::string scale;
    /// The runs with the settings that the workload last had, or a candidate could pass on easier ones than the rest.
    /// Null where this scale has none of those.
    const MatchedSet* set = nullptr;
    /// The other sets of this name and scale.
    std::vector<const MatchedSet*> superseded;
    /// A run with the last settings, at any scale.
    const Run* latest = nullptr;
};

/// In the order of `sets`, into which they point.
std::vector<Case> casesOf(const Requirement& requirement, std::span<const MatchedSet> sets);

/// Whether it is only part of what the requirement names, and has no such metric: the writer in a mix, when the
/// requirement is on reads.
bool isBystander(const Case& one, const Requirement& requirement, const StandingsOf& standingsOf);

/// The cases without bystanders, unless all are.
std::vector<Case> casesToJudge(const Requirement& requirement, std::span<const MatchedSet> sets,
                               const StandingsOf& standingsOf);

} // namespace fg

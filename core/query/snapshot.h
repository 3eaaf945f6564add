#pragma once

#include "core/analysis/searches.h"
#include "core/analysis/standing.h"
#include "core/query/disguise.h"
#include "core/store/reader.h"

namespace fg {

/// An evaluation at one moment, with its runs sorted into matched sets.
struct Snapshot {
    explicit Snapshot(const std::filesystem::path& evaluation, bool hideNames = false);

    [[nodiscard]] std::size_t placeOf(const std::string& candidate) const;
    /// The matched sets, and then those of each search's trials.
    [[nodiscard]] std::vector<const MatchedSet*> setsAndTrials() const;
    [[nodiscard]] Result resultOf(const Run& run) const;
    [[nodiscard]] Standing standingOf(const Entry& entry) const;
    [[nodiscard]] std::vector<Standing> standingsIn(const MatchedSet& set) const;
    /// Throws BadInput for a name that the evaluation lacks.
    void requireCandidate(const std::optional<std::string>& name) const;

    StoreReader store;
    std::vector<std::string> candidates;
    std::vector<Run> runs;
    std::vector<MatchedSet> sets;
    /// Their trials are in none of the sets above.
    std::vector<SearchSets> searches;
    /// What was done to the names above.
    Disguise disguise;
};

/// The one with that name, or without a name the first; null unless it has complete runs.
const Standing* baselineAmong(std::span<const Standing> standings, const std::optional<std::string>& name);

} // namespace fg

#pragma once

#include "core/analysis/matching.h"
#include "core/analysis/standing.h"
#include "core/store/reader.h"

namespace fg {

/// An evaluation at one moment, with its runs sorted into matched sets.
struct Snapshot {
    explicit Snapshot(const std::filesystem::path& evaluation);

    [[nodiscard]] std::size_t placeOf(const std::string& candidate) const;
    [[nodiscard]] Result resultOf(const Run& run) const;
    [[nodiscard]] Standing standingOf(const Entry& entry) const;
    [[nodiscard]] std::vector<Standing> standingsIn(const MatchedSet& set) const;
    /// Throws BadInput for a name that the evaluation lacks.
    void requireCandidate(const std::optional<std::string>& name) const;

    StoreReader store;
    std::vector<std::string> candidates;
    std::vector<Run> runs;
    std::vector<MatchedSet> sets;
};

/// The one with that name, or without a name the first; null unless it has complete runs.
const Standing* baselineAmong(std::span<const Standing> standings, const std::optional<std::string>& name);

} // namespace fg

#pragma once

#include "core/decision/origins.h"
#include "core/query/search_views.h"
#include "core/query/sweep_views.h"
#include "core/store/digest.h"

#include <stop_token>

namespace fg {

/// One workload at one scale, as Compare has it.
struct Matchup {
    [[nodiscard]] const Run& sample() const { return set->sample(); }
    /// How many candidates have complete runs.
    [[nodiscard]] std::size_t contenders() const;
    /// Null unless that candidate has complete runs.
    [[nodiscard]] const Standing* standingOf(const std::string& candidate) const;
    /// "slice, 4 nodes", with what tells it from its namesakes.
    [[nodiscard]] std::string where() const;

    const MatchedSet* set = nullptr;
    std::span<const Standing> standings;
    /// Without plots. Its cards are in the order of the standings, and their figures in that of the metrics.
    CompareView view;
    std::vector<Metric> metrics;
};

/// A workload that is neither a sweep nor a search.
struct Subject {
    [[nodiscard]] const Matchup& main() const { return matchups.front(); }

    std::string name;
    /// The most telling first: those with something to compare, and among them the largest.
    std::vector<Matchup> matchups;
};

/// What the sections are made from, read once.
class Material : public Origins {
public:
    /// Throws Cancelled, as proceed() does.
    Material(const Grounds& basis, Term makeUp, std::stop_token stop);

    void proceed() const;
    /// The report's baseline where it has complete runs, or else the first that has. Null with nothing to compare.
    [[nodiscard]] const Standing* baselineIn(std::span<const Standing> standings) const;
    /// Of any run. Those that no comparison has are read now.
    [[nodiscard]] const Result& resultOf(const Run& run) const;

    /// The [report], with the title and the paper that are used.
    Term report;
    /// The most nodes of any run that counts.
    std::size_t mostNodes = 0;
    std::map<RunId, Digest> digests;
    std::vector<Unmatched> unmatched;
    std::vector<Subject> subjects;
    std::vector<SweepView> sweeps;
    std::vector<SearchView> searches;

private:
    void readSubjects();

    std::stop_token stop_;
    std::map<std::pair<RunId, std::uint32_t>, const Result*> compared_;
    mutable std::map<const Run*, Result> others_;
};

} // namespace fg

#pragma once

#include "core/analysis/decision/judgement.h"
#include "core/analysis/decision/requirement_scope.h"

namespace fg {

/// When a requirement was last changed, against one candidate's runs. One that was set later may have been fitted to
/// them.
enum class WhenSet : std::uint8_t { Before, During, After };

std::string_view nameOf(WhenSet timing);

/// One candidate's verdict on a requirement, over all its cases.
struct Ruling {
    /// Of the deciding case: the one with the gravest verdict, and of those the one that does worst.
    Judgement judgement;
    /// That case. The scale is the requirement's where nothing has run.
    std::string workload;
    std::string scale;
    /// Of its matched set. Empty without one.
    std::string key;
    /// None without runs.
    std::optional<WhenSet> timing;
    /// Runs of these cases that someone has excluded.
    std::size_t excludedRuns = 0;
};

Ruling rule(const Requirement& requirement, std::span<const Case> cases, const std::string& candidate,
            const StandingsOf& standingsOf);

/// One candidate's verdicts, counted.
struct Score {
    std::string candidate;
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::size_t unproven = 0;
    bool simulated = false;

    [[nodiscard]] std::size_t total() const { return passed + failed + unproven; }
    /// The gravest.
    [[nodiscard]] Outcome outcome() const;
    /// "2 pass, 1 fail, 1 unproven", without what there is none of.
    [[nodiscard]] std::string text() const;
};

/// Every requirement against every candidate. It points to nothing.
struct Scorecard {
    struct Line {
        Requirement requirement;
        /// How many workloads and scales it was judged on.
        std::size_t cases = 0;
        /// One for each candidate.
        std::vector<Ruling> rulings;
    };

    std::vector<Line> lines;
    /// One for each candidate.
    std::vector<Score> scores;

    /// False when there is nothing to pass, or nobody to pass it.
    [[nodiscard]] bool allPass() const;
};

Scorecard scorecardOf(const Terms& terms, std::span<const MatchedSet> sets, std::span<const std::string> candidates,
                      const StandingsOf& standingsOf);

} // namespace fg

#include "core/query/overview_questions.h"

#include "core/analysis/decision/claim_trial.h"
#include "core/analysis/decision/scorecard.h"
#include "core/measure/text.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::vector<std::string> unprovenLines(const Scorecard& card, std::size_t candidate)
{
    std::vector<std::string> lines;
    for (const Scorecard::Line& line : card.lines) {
        if (const Ruling& ruling = line.rulings.at(candidate); ruling.judgement.outcome == Outcome::Unproven) {
            lines.push_back(fmt::format("“{}” is unproven{}. {}", line.requirement.title(),
                                        ruling.scale.empty() ? "" : " at " + ruling.scale + " scale",
                                        ruling.judgement.settle()));
        }
    }
    return lines;
}

std::vector<std::string> untestedLines(const Snapshot& snapshot, const Terms& terms, const std::string& candidate)
{
    std::vector<std::string> lines;
    for (const Term* term : termsIn(terms, "claim")) {
        const Claim claim = claimOf(*term);
        if (claim.candidate != candidate) {
            continue;
        }
        const MatchedSet* set = setNearest(claim, snapshot.sets);
        if (set == nullptr || !differencesFrom(claim, *set->entryOf(candidate)->runs.front()).empty()) {
            lines.push_back(fmt::format(
                "The claim “{}” has not run under its conditions. Press Test this claim on Decide, and run the plan.",
                claim.name));
        }
    }
    return lines;
}

void add(Shortfall& shortfall, const std::vector<std::string>& lines, std::string_view noun, std::string_view state)
{
    if (!lines.empty()) {
        shortfall.summary = fmt::format("{}{} {}", shortfall.lines.empty() ? "" : shortfall.summary + "; ",
                                        plural(lines.size(), noun), state);
        shortfall.lines.insert(shortfall.lines.end(), lines.begin(), lines.end());
    }
}

} // namespace

void addOpenQuestions(std::span<Shortfall> shortfalls, const Snapshot& snapshot, const Terms& terms,
                      const StandingsOf& standingsOf)
{
    const Scorecard card = scorecardOf(terms, snapshot.sets, snapshot.candidates, standingsOf);
    for (std::size_t index = 0; index < snapshot.candidates.size(); ++index) {
        add(shortfalls[index], unprovenLines(card, index), "requirement", "unproven");
        add(shortfalls[index], untestedLines(snapshot, terms, snapshot.candidates[index]), "claim", "untested");
    }
}

} // namespace fg

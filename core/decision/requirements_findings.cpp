#include "core/decision/requirements_findings.h"

#include "core/measure/lists.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

std::string whoMeetsAll(const Scorecard& card)
{
    std::string all = fmt::format("all {} requirements", card.lines.size());
    if (card.lines.size() <= 2) {
        all = card.lines.size() == 1 ? "the requirement" : "both requirements";
    }
    std::vector<std::string> names;
    for (const Score& score : card.scores) {
        if (score.outcome() == Outcome::Pass) {
            names.push_back(score.candidate);
        }
    }
    // One that is unproven may yet meet them.
    const bool open = std::ranges::count(card.scores, Outcome::Unproven, &Score::outcome) > 0 || card.scores.empty();
    if (names.empty()) {
        return fmt::format("No candidate {} {}", open ? "is yet shown to meet" : "meets", all);
    }
    const bool only = !open && names.size() < card.scores.size();
    return fmt::format("{}{} {} {}", only ? "Only " : "", listText(names), names.size() == 1 ? "meets" : "meet", all);
}

/// "fails “GPUs stay fed”", "fails 3 of them, and has 1 unproven".
std::string shortfallOf(const Scorecard& card, std::size_t place)
{
    const Score& score = card.scores[place];
    std::vector<std::string> parts;
    std::vector<std::string> failed;
    for (const Scorecard::Line& line : card.lines) {
        if (line.rulings[place].judgement.outcome == Outcome::Fail) {
            failed.push_back(fmt::format("“{}”", line.requirement.title()));
        }
    }
    // Names are for when there is room for them.
    const bool named = failed.size() == 1 || (failed.size() == 2 && card.scores.size() <= 3);
    if (!failed.empty()) {
        const std::string count = failed.size() == card.lines.size() ? "all" : std::to_string(failed.size());
        parts.push_back("fails " + (named ? listText(failed) : count + " of them"));
    }
    if (score.unproven > 0) {
        parts.push_back(fmt::format("has {} unproven", score.unproven));
    }
    return score.candidate + " " + join(parts, ", and ");
}

/// Empty when all were set beforehand.
std::string setLateNote(const Scorecard& card)
{
    std::size_t late = 0;
    bool during = false;
    bool after = false;
    for (const Scorecard::Line& line : card.lines) {
        const bool ownDuring = std::ranges::count(line.rulings, std::optional(WhenSet::During), &Ruling::timing) > 0;
        const bool ownAfter = std::ranges::count(line.rulings, std::optional(WhenSet::After), &Ruling::timing) > 0;
        late += ownDuring || ownAfter ? 1 : 0;
        during = during || ownDuring;
        after = after || ownAfter;
    }
    if (late == 0) {
        return {};
    }
    return fmt::format(", {}set {} the runs", late == card.lines.size() ? "" : fmt::format("{} of them ", late),
                       joinedIfAny({during ? "during" : "", after ? "after" : ""}, " or "));
}

} // namespace

std::vector<std::string> findingsOn(const Scorecard& card)
{
    const bool simulated = std::ranges::any_of(card.scores, &Score::simulated);
    std::vector<std::string> findings{(simulated ? "Simulated: " : "") + whoMeetsAll(card) + setLateNote(card) + "."};
    std::vector<std::string> shortfalls;
    for (std::size_t place = 0; place < card.scores.size(); ++place) {
        if (card.scores[place].outcome() != Outcome::Pass) {
            shortfalls.push_back(shortfallOf(card, place));
        }
    }
    if (!shortfalls.empty()) {
        findings.push_back(join(shortfalls, "; ") + ".");
    }
    return findings;
}

} // namespace fg

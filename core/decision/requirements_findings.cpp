#include "core/decision/requirements_findings.h"

#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// "A, B and C".
std::string listed(std::span<const std::string> names)
{
    return names.size() < 2 ? join(names, "") : join(names.first(names.size() - 1), ", ") + " and " + names.back();
}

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
    return fmt::format("{}{} {} {}", only ? "Only " : "", listed(names), names.size() == 1 ? "meets" : "meet", all);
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
        parts.push_back("fails " + (named ? listed(failed) : fmt::format("{} of them", failed.size())));
    }
    if (score.unproven > 0) {
        parts.push_back(fmt::format("has {} unproven", score.unproven));
    }
    return score.candidate + " " + join(parts, ", and ");
}

/// Empty when all were set beforehand.
std::string setLateNote(const Scorecard& card)
{
    const auto late = std::ranges::count_if(card.lines, [](const Scorecard::Line& line) {
        return std::ranges::any_of(line.rulings, [](const Ruling& each) { return each.timing > Timing::Before; });
    });
    if (late == 0) {
        return {};
    }
    const std::string which = late == std::ssize(card.lines) ? "" : fmt::format("{} of them ", late);
    return fmt::format(" ({}set after runs had begun)", which);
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

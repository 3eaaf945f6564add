#include "core/decision/requirements.h"

#include "core/decision/grounds.h"

#include <fmt/core.h>

namespace fg {

Scorecard scorecardOf(const Grounds& grounds)
{
    const Snapshot& snapshot = grounds.snapshot;
    Scorecard card = scorecardOf(grounds.terms, snapshot.sets, snapshot.candidates,
                                 std::bind_front(&Grounds::standingsIn, &grounds));
    for (Scorecard::Line& line : card.lines) {
        for (Ruling& ruling : line.rulings) {
            for (Obstacle& obstacle : ruling.judgement.obstacles) {
                obstacle.remedy = snapshot.disguise.places(obstacle.remedy);
            }
        }
    }
    return card;
}

doc::Tone toneOf(Outcome outcome)
{
    if (outcome == Outcome::Unproven) {
        return doc::Tone::Doubt;
    }
    return outcome == Outcome::Pass ? doc::Tone::Good : doc::Tone::Bad;
}

doc::Cell scoreCell(const Score& score)
{
    return {.text = fmt::format("{} of {}", score.passed, score.total()),
            .note = score.text(),
            .tone = toneOf(score.outcome()),
            .strong = true};
}

} // namespace fg

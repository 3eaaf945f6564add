#include "core/decision/requirements.h"

#include "core/decision/grounds.h"

#include <fmt/core.h>

namespace fg {

Scorecard scorecardOf(const Grounds& grounds)
{
    return scorecardOf(grounds.terms, grounds.snapshot.sets, grounds.snapshot.candidates, grounds.standingsIn);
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

#pragma once

#include "app/window/parts/look.h"
#include "core/analysis/decision/outcome.h"

namespace fg {

/// What stands before a state's words, so that colour is never the only signal.
struct Emblem {
    const char* sign;
    Tone tone;
};

constexpr Emblem emblemOf(Outcome outcome)
{
    if (outcome == Outcome::Unproven) {
        return {"? ", Tone::Warning};
    }
    return outcome == Outcome::Pass ? Emblem{"✓ ", Tone::Good} : Emblem{"✕ ", Tone::Bad};
}

} // namespace fg

#pragma once

#include "core/analysis/decision/scorecard.h"
#include "core/record/document.h"

namespace fg {

class Grounds;

/// Its `scores` are in the order of the snapshot's candidates. It has no lines where nobody has set a requirement.
Scorecard scorecardOf(const Grounds& grounds);

doc::Tone toneOf(Outcome outcome);
/// "3 of 4", with "3 pass, 1 fail" as its note.
doc::Cell scoreCell(const Score& score);

} // namespace fg

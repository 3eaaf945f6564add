#pragma once

#include "core/record/run.h"
#include "core/store/merge.h"
#include "core/store/sqlite.h"
#include "core/terms/reconcile.h"

namespace fg {

/// Adds the terms and keys of another evaluation that this one lacks. `ids` leads from the numbers of that one's `runs`
/// to those that they have here.
void mergeTerms(Database& into, const Terms& theirs, std::span<const Run> runs, const std::map<RunId, RunId>& ids,
                MergeOutcome& outcome);
/// After mergeTerms: adds what the plans that this evaluation does not know last said, so that they can go on to change
/// their terms here.
void mergePlannedTerms(Database& into, const TermState& theirs);

} // namespace fg

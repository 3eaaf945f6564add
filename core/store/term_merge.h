#pragma once

#include "core/record/run.h"
#include "core/store/merge.h"
#include "core/store/sqlite.h"
#include "core/terms/term.h"

namespace fg {

/// Adds the terms of another evaluation that this one lacks. `ids` leads from the numbers of that one's `runs` to
/// those that they have here.
void mergeTerms(Database& into, const Terms& theirs, std::span<const Run> runs, const std::map<RunId, RunId>& ids,
                MergeOutcome& outcome);

} // namespace fg

#pragma once

#include "core/analysis/decision/requirement.h"

namespace fg {

/// Whether the term has not changed since before the run began.
bool wasSetBefore(const Term& term, const Run& run);
/// The same of any run that the requirement is judged on. Changing it would lose that for good.
bool wasSetBeforeAny(const Requirement& requirement, std::span<const MatchedSet> sets);

} // namespace fg

#include "core/analysis/decision/precedence.h"

#include "core/analysis/decision/requirement_scope.h"

#include <algorithm>

namespace fg {

bool wasSetBefore(const Term& term, const Run& run)
{
    // Clocks tell only seconds, and a merge gives old runs new numbers, so it takes both.
    return term.setAt <= run.startedAt && run.id > term.lastRun;
}

bool wasSetBeforeAny(const Requirement& requirement, std::span<const MatchedSet> sets)
{
    const auto hasLaterRun = [&](const Entry& entry) {
        return std::ranges::any_of(entry.runs, [&](const Run* run) { return wasSetBefore(requirement.term, *run); });
    };
    return std::ranges::any_of(casesOf(requirement, sets), [&](const Case& one) {
        return one.set != nullptr && std::ranges::any_of(one.set->entries, hasLaterRun);
    });
}

} // namespace fg

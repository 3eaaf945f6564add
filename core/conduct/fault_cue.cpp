#include "core/conduct/fault_cue.h"

#include <fmt/core.h>

namespace fg {
namespace {

/// How long an order to act stays up.
constexpr Duration shownFor = 5s;

std::string inSeconds(Duration left)
{
    return fmt::format("in {} s", std::chrono::ceil<std::chrono::seconds>(left).count());
}

} // namespace

Cue cueAt(RunTime now, const StoredFault& fault)
{
    using enum Cue::Stage;
    const bool byHand = fault.by == StoredFault::By::Operator;
    const RunTime until = fault.at + fault.lasts;
    if (now < fault.at) {
        const Duration left = fault.at - now;
        return {Before, byHand, left, (byHand ? "Make the fault " : "The fault comes ") + inSeconds(left)};
    }
    if (now < until) {
        const Duration left = until - now;
        if (!byHand) {
            return {During, false, left, "The fault is undone " + inSeconds(left)};
        }
        const bool fresh = now < fault.at + std::min(shownFor, fault.lasts / 2);
        return {During, true, left, fresh ? "Make the fault now" : "Undo the fault " + inSeconds(left)};
    }
    const bool fresh = byHand && now < until + shownFor;
    return {After, fresh, 0ns, fresh ? "Undo the fault now" : "Watching the recovery"};
}

std::optional<Cue> cueOnEarlyEnd(RunTime now, const StoredFault& fault)
{
    if (now < fault.at - shownFor || now > fault.at + fault.lasts + 1s) {
        return std::nullopt;
    }
    return Cue{Cue::Stage::After, true, 0ns, "The run has ended: if you made the fault, undo it now"};
}

} // namespace fg

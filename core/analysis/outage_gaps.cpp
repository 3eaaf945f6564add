#include "core/analysis/outage_gaps.h"

#include <algorithm>

namespace fg {

NodeGaps gapsAround(RunTime moment, std::span<const Stretch> stretches)
{
    NodeGaps gaps;
    if (stretches.empty()) {
        return gaps;
    }
    const auto note = [&](const Gap& gap) { gaps.longest = gap.length > gaps.longest.length ? gap : gaps.longest; };
    const auto between = [&](RunTime from, RunTime to, bool open) {
        gaps.usual = std::max(gaps.usual, std::min(to, moment) - from);
        const RunTime after = std::max(from, moment);
        return Gap{after, std::max(to - after, 0ns), open};
    };
    RunTime latest = stretches.front().from;
    for (const auto& [from, to, flow] : stretches) {
        if (!flow.firstCompletion || !flow.lastCompletion) {
            continue;
        }
        // These come from an agent.
        const RunTime first = std::clamp(*flow.firstCompletion, from, std::max(from, to));
        const RunTime last = std::clamp(*flow.lastCompletion, first, std::max(first, to));
        const Duration within = std::clamp(flow.longestGap, 0ns, last - first);
        note(between(latest, first, false));
        if (last <= moment) {
            gaps.usual = std::max(gaps.usual, within);
        } else {
            note({std::clamp(moment, first, last - within), within});
        }
        latest = last;
    }
    gaps.last = between(latest, stretches.back().to, true);
    note(gaps.last);
    return gaps;
}

} // namespace fg

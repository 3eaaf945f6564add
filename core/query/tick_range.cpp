#include "core/query/tick_range.h"

#include <algorithm>

namespace fg {

TickRange ticksOf(Band time, const Timeline& timeline, std::int64_t grain)
{
    // To the microsecond, since 0.3 s as a double lies just before the tick that starts there.
    const auto onAxis = [&](double seconds) {
        const double inside = std::clamp(seconds, -toSeconds(timeline.warmup), toSeconds(timeline.duration));
        return RunTime(std::chrono::round<std::chrono::microseconds>(std::chrono::duration<double>(inside)));
    };
    const RunTime from = onAxis(time.from);
    const RunTime to = onAxis(time.to);
    if (to <= from) {
        return {timeline.endTick(), timeline.endTick()};
    }
    return {std::max(floorDivide(timeline.tickAt(from), grain) * grain, timeline.firstTick()),
            std::min((floorDivide(timeline.tickAt(to - 1ns), grain) + 1) * grain, timeline.endTick())};
}

Band timeOf(TickRange ticks, const Timeline& timeline)
{
    return {toSeconds(timeline.startOf(ticks.from)), toSeconds(timeline.endOf(ticks.to - 1))};
}

Timeline timelineOf(std::span<const Run* const> runs)
{
    Timeline timeline = runs.back()->lead().timeline;
    for (const Run* run : runs) {
        timeline.duration = std::max(timeline.duration, run->lead().timeline.duration);
    }
    return timeline;
}

std::vector<const Run*> repeatsInStep(std::span<const Run* const> runs)
{
    std::vector<const Run*> inStep;
    std::ranges::copy_if(runs, std::back_inserter(inStep), [&](const Run* run) {
        return run->lead().timeline.interval == runs.back()->lead().timeline.interval;
    });
    return inStep;
}

} // namespace fg

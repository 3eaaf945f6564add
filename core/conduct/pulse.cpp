#include "core/conduct/pulse.h"

#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

Pulse::Pulse(const Run& run) : run_(run), simulated_(run.simulated()), beats_(run.nodes.size()) {}

void Pulse::add(std::size_t place, const Interval& interval, RunTime end)
{
    const Flow& flow = interval.flow;
    Beat& beat = beats_[place];
    beat = {
        .known = true, .waiting = flow.inFlight, .lastCompletion = std::max(beat.lastCompletion, flow.lastCompletion)};
    beat.quiet = beat.lastCompletion ? std::min(flow.oldest, end - *beat.lastCompletion) : flow.oldest;
    for (const auto& [name, tally] : interval.ops) {
        if (name == "read" || name == "write" || name == "metadata") {
            beat.operationsPerSecond += static_cast<double>(tally.count) / toSeconds(interval.length);
            beat.bytesPerSecond += static_cast<double>(tally.bytes) / toSeconds(interval.length);
        }
    }
}

void Pulse::forget(std::size_t place)
{
    beats_[place] = {};
}

Motion Pulse::motion() const
{
    if (std::ranges::any_of(beats_, &Beat::isFrozen)) {
        return Motion::Frozen;
    }
    return std::ranges::any_of(beats_, &Beat::known) ? Motion::Moving : Motion::Unknown;
}

std::string Pulse::describe(const std::string& phase) const
{
    if (const Motion now = motion(); now != Motion::Moving) {
        return now == Motion::Frozen ? freezeText() + " · " + phase : phase;
    }
    Beat sum;
    for (const Beat& beat : beats_) {
        sum.operationsPerSecond += beat.operationsPerSecond;
        sum.bytesPerSecond += beat.bytesPerSecond;
    }
    const std::string rate = replaceAll(format(sum.operationsPerSecond, Unit::PerSecond), "/s", "");
    const std::string figures =
        run_.lead().kind == "metadata"
            ? rate + " operations/s"
            : fmt::format("{}, {} IOPS", format(sum.bytesPerSecond, Unit::BytesPerSecond), rate);
    return fmt::format("{} ({}{})", phase, figures, simulated_ ? ", simulated" : "");
}

std::string Pulse::freezeText() const
{
    const auto worst =
        std::ranges::max_element(beats_, {}, [](const Beat& beat) { return beat.isFrozen() ? beat.quiet : 0ns; });
    const auto others = static_cast<std::size_t>(std::ranges::count_if(beats_, &Beat::isFrozen) - 1);
    return fmt::format("Nothing has completed on {} for {} s, with {} waiting{}",
                       run_.nodes[static_cast<std::size_t>(worst - beats_.begin())].host, worst->quiet / 1s,
                       plural(worst->waiting, "request"), others > 0 ? ", nor on " + plural(others, "other node") : "");
}

} // namespace fg

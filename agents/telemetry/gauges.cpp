#include "agents/telemetry/probe.h"

#include <cmath>
#include <utility>

namespace fg {
namespace {

Signal signalOf(std::string_view name, std::string_view subject)
{
    return {std::string(name), std::string(subject)};
}

} // namespace

void Gauges::level(std::string_view name, std::string_view subject, double value)
{
    if (std::isfinite(value)) {
        now_.levels[signalOf(name, subject)] = value;
    }
}

void Gauges::total(std::string_view name, std::string_view subject, std::uint64_t sum, double scale)
{
    now_.totals[signalOf(name, subject)] = {.sum = sum, .scale = scale};
}

void Gauges::mean(std::string_view name, std::string_view subject, std::uint64_t sum, std::uint64_t count, double scale)
{
    now_.totals[signalOf(name, subject)] = {.sum = sum, .count = count, .scale = scale};
}

void Gauges::state(std::string_view name, std::string_view subject, std::string_view value)
{
    now_.states[signalOf(name, subject)] = value;
}

void Gauges::lacks(std::string_view part, std::string reason)
{
    lacking_.insert(std::pair(std::string(part), std::move(reason)));
}

std::vector<StateChange> Gauges::changesAt(RunTime at) const
{
    std::vector<StateChange> changes;
    for (const auto& [signal, value] : now_.states) {
        const auto before = last_.states.find(signal);
        if (std::string from = before == last_.states.end() ? "" : before->second; from != value) {
            changes.push_back({at, signal, std::move(from), value});
        }
    }
    for (const auto& [signal, value] : last_.states) {
        if (!now_.states.contains(signal)) {
            changes.push_back({at, signal, value, ""});
        }
    }
    return changes;
}

void Gauges::skip()
{
    now_ = {};
    last_.totals.clear();
}

Beat Gauges::take(Duration clock, RunTime at)
{
    Beat beat{.length = clock - last_.clock.value_or(clock)};
    for (const auto& [signal, totals] : now_.totals) {
        const auto before = last_.totals.find(signal);
        if (before == last_.totals.end() || totals.sum < before->second.sum) {
            continue;
        }
        const double over =
            totals.count ? static_cast<double>(*totals.count) - static_cast<double>(before->second.count.value_or(0))
                         : toSeconds(beat.length);
        if (over > 0) {
            now_.levels[signal] = static_cast<double>(totals.sum - before->second.sum) * totals.scale / over;
        }
    }
    beat.values.assign(now_.levels.begin(), now_.levels.end());
    if (last_.clock) {
        beat.changes = changesAt(at);
    }
    now_.clock = clock;
    last_ = std::exchange(now_, {});
    return beat;
}

} // namespace fg

#include "core/store/outline.h"

#include "core/record/freeze.h"
#include "core/record/gpu_time.h"

#include <array>
#include <set>

namespace fg {
namespace {

using Figure = std::optional<double>;
using Operation = Profile::Operation;

Figure figureOf(std::optional<Duration> time)
{
    return time ? Figure(static_cast<double>(time->count())) : std::nullopt;
}

struct Measure {
    Figure (*of)(const Profile&, const Operation&);
    bool highestIsPeak = false;
    bool hasLowest = true;
};

constexpr std::array measures{
    Measure{[](const Profile& tick, const Operation& op) { return figureOf(std::max(op.p99, tick.frozenFor)); }, true},
    Measure{[](const Profile&, const Operation& op) { return figureOf(op.max); }, false, false},
    Measure{[](const Profile&, const Operation& op) { return Figure(static_cast<double>(op.count)); }},
    Measure{[](const Profile&, const Operation& op) { return Figure(static_cast<double>(op.bytes)); }},
};

constexpr Measure stallMeasure{[](const Profile& tick, const Operation&) { return tick.stall; }, true};

/// Of equals the first is taken, so that a wider outline is a part of the narrower ones.
void addExtremes(std::span<const Profile> ticks, const Measure& measure, std::string_view operation,
                 std::map<std::int64_t, bool>& outline)
{
    using Extreme = std::optional<std::pair<double, std::int64_t>>;
    Extreme highest;
    Extreme lowest;
    for (const Profile& tick : ticks) {
        const auto found = tick.ops.find(operation);
        if (const Figure figure = measure.of(tick, found == tick.ops.end() ? Operation{} : found->second)) {
            const Extreme own({*figure, tick.tick});
            highest = !highest || *figure > highest->first ? own : highest;
            lowest = !lowest || *figure < lowest->first ? own : lowest;
        }
    }
    if (highest) {
        outline[highest->second] |= measure.highestIsPeak;
    }
    if (lowest && measure.hasLowest) {
        outline.try_emplace(lowest->second, false);
    }
}

} // namespace

Profile::Profile(const Interval& interval) : tick(interval.tick), length(interval.length)
{
    for (const auto& [name, tally] : interval.ops) {
        ops[name] = {tally.latency.percentile(99), tally.latency.max(), tally.count, tally.bytes};
    }
    frozenFor = fg::frozenFor(interval, length);
    const auto counted = [&](std::string_view name) {
        const auto found = interval.counters.find(name);
        return found == interval.counters.end() ? 0 : static_cast<double>(found->second);
    };
    if (const double whole = counted(stallCounterIn(interval)) + counted(busyCounterIn(interval)); whole > 0) {
        stall = counted(stallCounterIn(interval)) / whole;
    }
}

std::map<std::int64_t, bool> outlineOf(std::span<const Profile> ticks)
{
    std::map<std::int64_t, bool> outline;
    // A run's last tick can be short. It is kept, but its small counts must not hide a real dip.
    if (ticks.size() > 1 && ticks.back().length < ticks.front().length) {
        outline[ticks.back().tick] = true;
        ticks = ticks.first(ticks.size() - 1);
    }
    std::set<std::string_view> operations;
    for (const Profile& tick : ticks) {
        for (const auto& [name, figures] : tick.ops) {
            operations.insert(name);
        }
    }
    if (operations.empty()) {
        // A long freeze leaves no operation to name.
        operations.insert("");
    }
    for (const std::string_view operation : operations) {
        for (const Measure& measure : measures) {
            addExtremes(ticks, measure, operation, outline);
        }
    }
    addExtremes(ticks, stallMeasure, "", outline);
    return outline;
}

} // namespace fg

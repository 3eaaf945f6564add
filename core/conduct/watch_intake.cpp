#include "core/conduct/watch_intake.h"

#include "core/conduct/cluster.h"
#include "core/record/watch_facts.h"

#include <algorithm>

namespace fg {
namespace {

/// An agent sends one whenever a probe has found something more to say.
constexpr std::size_t mostProfiles = 2 * wire::mostFactsOfANode;
/// A long one counts as several, since all that is sent again is stored again.
constexpr std::size_t bytesOfAProfile = 8 * kib;
/// How far ahead of ours a node's clock may seem, apart from its drift.
constexpr Duration leeway = wire::silenceLimit + wire::heartbeat;

std::size_t bytesIn(const Facts& facts)
{
    std::size_t bytes = 0;
    for (const auto& [name, value] : facts) {
        bytes += name.size() + value.size();
    }
    return bytes;
}

/// False if any had to be left out.
bool copyWithinLimit(const Facts& from, std::set<std::string>& known, Facts& to)
{
    for (const auto& [name, value] : from) {
        if (known.size() < wire::mostFactsOfANode || known.contains(name)) {
            known.insert(name);
            to[name] = value;
        }
    }
    return to.size() == from.size();
}

} // namespace

WatchIntake::WatchIntake(const wire::Watch& watch)
    : id_(watch.id), timeline_{-watch.from, never, watch.probing.every}, nextBeat_(timeline_.firstTick())
{
}

WatchIntake::News WatchIntake::take(const wire::Report& report, RunTime now)
{
    const auto* profiled = std::get_if<wire::Profiled>(&report);
    const auto* sampled = std::get_if<wire::Sampled>(&report);
    try {
        if (!over_ && profiled != nullptr && profiled->id == id_) {
            return {.profile = admit(*profiled)};
        }
        if (!over_ && sampled != nullptr && sampled->id == id_) {
            over_ = sampled->over;
            return sampled->beat.empty() ? News{} : News{.beat = admit(sampled->beat, now)};
        }
        return {};
    } catch (const Error& error) {
        over_ = true;
        return {.profile = NodeProfile{.notCollected = {{fact::wholeNode, nonsenseFromAgent(error.what())}}}};
    }
}

NodeProfile WatchIntake::admit(const wire::Profiled& message)
{
    profiles_ += 1 + ((bytesIn(message.facts) + bytesIn(message.notCollected)) / bytesOfAProfile);
    if (profiles_ > mostProfiles) {
        throw Error("facts without end");
    }
    NodeProfile profile;
    const bool allReasons = copyWithinLimit(message.notCollected, reasons_, profile.notCollected);
    if (!copyWithinLimit(message.facts, facts_, profile.facts) || !allReasons) {
        profile.notCollected["facts"] = "all past the first " + std::to_string(wire::mostFactsOfANode) + ".";
    }
    return profile;
}

Beat WatchIntake::admit(std::string_view packed, RunTime now)
{
    Beat beat = unpacker_.unpack(packed);
    // No quartz is off by 200 ppm.
    if (beat.number > timeline_.tickAt(now + leeway + ((now + timeline_.warmup) / 5000))) {
        throw Error("a beat before its time");
    }
    if (beat.number < nextBeat_) {
        throw Error("a beat out of its place");
    }
    const RunTime start = timeline_.startOf(beat.number);
    if (beat.length <= 0ns || start + beat.length > timeline_.endOf(beat.number)) {
        throw Error("a beat of an impossible length");
    }
    nextBeat_ = beat.number + 1;
    for (StateChange& change : beat.changes) {
        // One that is found while its beat is being sent goes with that, or with the next.
        change.at = std::clamp(change.at, -timeline_.warmup, start + beat.length + timeline_.interval);
    }
    std::ranges::stable_sort(beat.changes, {}, &StateChange::at);
    return beat;
}

} // namespace fg

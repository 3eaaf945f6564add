#include "core/analysis/client.h"
#include "core/analysis/diagnosis/causes.h"
#include "core/analysis/path_traffic.h"
#include "core/measure/units.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/endpoints.h"
#include "core/record/signals/file_systems.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

// What lay with the storage itself.
namespace fg::cause {
namespace {

constexpr double throttledPercent = 10;
constexpr long temperatureWarning = 2;
constexpr double fullQueue = 0.85;
constexpr double timesCalm = 3;
constexpr double shortestBacklog = 4;
constexpr double busyDisk = 90;
constexpr double idleDisk = 30;
constexpr double mostOfTheTime = 0.7;
constexpr double slowMetadata = 1e6;

bool warnsOfHeat(double bits)
{
    return (std::lround(bits) & temperatureWarning) != 0;
}

std::string temperatureOf(const Circumstances& at, const SignalReading& drive)
{
    const std::optional<SignalReading> heat = drive.beside(sig::driveTemperature);
    return heat ? fmt::format(" It reached {}{}.", format(heat->during->most, Unit::Celsius),
                              at.against(heat->calm, Unit::Celsius))
                : "";
}

/// A drive that has stopped in the episode was at work in the calm.
bool isInUse(const SignalReading& drive)
{
    const NodeEvidence& node = *drive.node;
    return !isIdleDrive(node.during, drive.subject()) ||
           (!node.calm.gists.empty() && !isIdleDrive(node.calm, drive.subject()));
}

std::vector<SignalReading> onServers(const Circumstances& at, const char* name)
{
    std::vector<SignalReading> readings = at.readings(name);
    std::erase_if(readings, [](const SignalReading& reading) { return !reading.onServer(); });
    return readings;
}

const SignalReading& highestOf(const std::vector<SignalReading>& readings)
{
    return *std::ranges::max_element(readings, {}, [](const SignalReading& each) { return each.during->mean; });
}

/// Any node may be the one that reads an endpoint.
std::vector<SignalReading> endpointQueues(const Circumstances& at)
{
    std::vector<SignalReading> queues;
    for (const NodeEvidence& node : isStaged(at.run) ? std::span<const NodeEvidence>() : at.watched) {
        for (const Gist& gist : node.during.named(sig::endpointQueue)) {
            queues.push_back(*SignalReading{&node, &gist}.beside(sig::endpointQueue));
        }
    }
    return queues;
}

std::string queueOf(const SignalReading& queue)
{
    return queue.during->signal.name == sig::endpointQueue ? "the endpoint " + queue.subject() : queue.where();
}

std::optional<double> limitOf(const SignalReading& queue)
{
    const auto limit =
        queue.beside(queue.during->signal.name == sig::endpointQueue ? sig::endpointQueueLimit : sig::diskQueueLimit);
    return limit && limit->during->mean > 0 ? std::optional(limit->during->mean) : std::nullopt;
}

/// A drive is swamped long before its queues are full. That shows as a queue and a latency that both rise, and it
/// matters if that latency is a fair part of what the clients saw.
bool isSwamped(const Circumstances& at, const SignalReading& queue)
{
    const std::optional<SignalReading> latency = queue.beside(sig::diskLatency);
    const std::optional<SignalReading> busy = queue.beside(sig::diskBusyPercent);
    return queue.calm && latency && latency->calm && busy && busy->during->mean >= busyDisk &&
           queue.during->mean >= std::max(shortestBacklog, timesCalm * *queue.calm) &&
           latency->during->mean >= timesCalm * *latency->calm &&
           4 * latency->during->mean >= timeOnData(at.during).mean().value_or(0);
}

/// A queue that was as full in the calm only holds what the clients keep in flight.
std::optional<Clue> saturation(const Circumstances& at, const SignalReading& queue)
{
    const std::optional<double> limit = limitOf(queue);
    // A queue of one or two is full whenever it works.
    const bool full = limit >= shortestBacklog && at.reached(queue, fullQueue * *limit);
    if (!full && !isSwamped(at, queue)) {
        return std::nullopt;
    }
    std::string sentence =
        fmt::format("The queue of {} held {} requests{}{}.", queueOf(queue), format(queue.during->mean, Unit::Number),
                    full ? fmt::format(" of at most {:.0f}", *limit) : "", at.against(queue.calm, Unit::Number));
    if (const std::optional<SignalReading> latency = queue.beside(sig::diskLatency)) {
        sentence += fmt::format(" Each took {} there{}.", format(latency->during->mean, Unit::Nanoseconds),
                                at.against(latency->calm, Unit::Nanoseconds));
    }
    return Clue{queue.host(), true, queue.during->signal.name, std::move(sentence), queue.during->mean};
}

Lead withoutSaturation(const Circumstances& at, const std::vector<SignalReading>& queues)
{
    for (const SignalReading& queue : queues) {
        const std::optional<SignalReading> latency = queue.beside(sig::diskLatency);
        if (latency && latency->calm && latency->during->mean >= timesCalm * *latency->calm) {
            return doubtful(fmt::format(
                "{} took {} for a request{}, with {} in its queue{}.", queue.where(),
                format(latency->during->mean, Unit::Nanoseconds), at.against(latency->calm, Unit::Nanoseconds),
                format(queue.during->mean, Unit::Number), at.against(queue.calm, Unit::Number)));
        }
    }
    const bool haveRoom = std::ranges::all_of(queues, [](const SignalReading& queue) {
        const std::optional<SignalReading> busy = queue.beside(sig::diskBusyPercent);
        return busy ? busy->during->most < busyDisk : 2 * queue.during->most < limitOf(queue);
    });
    const SignalReading& deepest = highestOf(queues);
    const std::string figures =
        fmt::format("that of {}, held {} requests{}", queueOf(deepest), format(deepest.during->mean, Unit::Number),
                    at.against(deepest.calm, Unit::Number));
    return haveRoom
               ? ruledOut(fmt::format("saturation of the watched queues, as the deepest, {}.", figures))
               : doubtful(fmt::format("The target's deepest queue, {}; that alone does not show saturation.", figures));
}

/// What the file system's own counters add.
void addMetadataCounters(const Circumstances& at, Lead& lead)
{
    const auto add = [&](const std::vector<SignalReading>& readings, std::string_view what, Unit unit) {
        if (readings.empty()) {
            return;
        }
        const SignalReading& worst = highestOf(readings);
        lead.evidence.push_back(fmt::format("{}: {} of {}{}.", worst.where(), what, format(worst.during->mean, unit),
                                            at.against(worst.calm, unit)));
        if (lead.signal.empty()) {
            lead.host = worst.host();
            lead.signal = worst.during->signal.name;
        }
    };
    std::vector<SignalReading> trips = at.readings(sig::nfsRoundTrip);
    std::erase_if(trips, [](const SignalReading& trip) {
        return trip.subject().starts_with("READ") || trip.subject() == "WRITE" || trip.subject() == "COMMIT";
    });
    add(trips, "a round trip", Unit::Nanoseconds);
    add(at.readings(sig::lustreMetadataWait), "a wait for the metadata servers", Unit::Nanoseconds);
    add(at.readings(sig::lustreLockCancels), "a rate of cancelled locks", Unit::PerSecond);
}

} // namespace

Lead hotDrive(const Circumstances& at)
{
    std::vector<Clue> clues;
    const std::vector<SignalReading> throttles = at.readings(sig::driveThrottledPercent);
    for (const SignalReading& drive : throttles) {
        if (at.reached(drive, std::max(throttledPercent, 2 * drive.calm.value_or(0))) && isInUse(drive)) {
            clues.push_back({drive.host(), drive.onServer(), sig::driveThrottledPercent,
                             fmt::format("{} was throttled or above its warning temperature for {} of the time{}.{}",
                                         drive.where(), format(drive.during->mean, Unit::Percent),
                                         at.against(drive.calm, Unit::Percent), temperatureOf(at, drive)),
                             drive.during->mean});
        }
    }
    const std::vector<SignalReading> warnings = at.readings(sig::driveCriticalWarning);
    for (const SignalReading& drive : clues.empty() ? warnings : std::vector<SignalReading>()) {
        const Gist* calm = drive.node->calm.find(sig::driveCriticalWarning, drive.subject());
        const bool warned = warnsOfHeat(at.episode.throughout ? drive.during->least : drive.during->most);
        if (warned && (calm == nullptr || !warnsOfHeat(calm->least)) && isInUse(drive)) {
            clues.push_back({drive.host(), drive.onServer(), sig::driveCriticalWarning,
                             fmt::format("{} raised its critical warning of temperature.{}", drive.where(),
                                         temperatureOf(at, drive))});
        }
    }
    if (!clues.empty()) {
        return fromClues(at, std::move(clues), "Hot drive", "Check the drive's cooling, let it cool, and run again.");
    }
    const std::vector<SignalReading> heat = at.readings(sig::driveTemperature);
    if (heat.empty()) {
        return unseen("the drives' temperatures");
    }
    const SignalReading& hottest = highestOf(heat);
    const std::string figure =
        fmt::format("{}, was at {}", hottest.where(), format(hottest.during->mean, Unit::Celsius));
    const bool anyHot = std::ranges::any_of(throttles, [](const auto& each) { return each.during->most > 0; }) ||
                        std::ranges::any_of(warnings, [](const auto& each) { return warnsOfHeat(each.during->most); });
    if (anyHot || hottest.during->most >= 70) {
        return doubtful(fmt::format(
            "The hottest drive, {}, but no throttling of a drive in use came and went with this time.", figure));
    }
    return ruledOut(fmt::format("heat in the watched drives, as the hottest, {}.", figure));
}

Lead targetQueue(const Circumstances& at)
{
    // Never a client's own devices: their queues hold what the client chose to send.
    std::vector<SignalReading> queues = onServers(at, sig::diskQueue);
    std::ranges::copy(endpointQueues(at), std::back_inserter(queues));
    if (queues.empty()) {
        return isStaged(at.run) ? Lead{} : unseen("the queues of the storage's servers or controllers");
    }
    std::vector<Clue> clues;
    for (const SignalReading& queue : queues) {
        if (std::optional<Clue> clue = saturation(at, queue)) {
            clues.push_back(std::move(*clue));
        }
    }
    if (clues.empty()) {
        return withoutSaturation(at, queues);
    }
    Lead lead = fromClues(at, std::move(clues), "Target queue saturated",
                          "Ask what else the target was serving, and whether more drives or controllers can share the "
                          "load.");
    if (const std::optional<double> own = depthReached(at.during, 1)) {
        lead.evidence.push_back(fmt::format("The workload itself kept {} requests in flight{}.",
                                            format(*own, Unit::Number),
                                            at.against(depthReached(at.calm, 1), Unit::Number)));
    }
    return lead;
}

Lead metadataContention(const Circumstances& at)
{
    const TimeSpent metadata = timeOnMetadata(at.during);
    const TimeSpent data = timeOnData(at.during);
    // A freeze holds whatever happens to be in flight.
    if (metadata.count < 5 || at.episode.frozen > 0ns) {
        return {};
    }
    const double share = metadata.nanoseconds / std::max(metadata.nanoseconds + data.nanoseconds, 1.0);
    const std::optional<double> calm = timeOnMetadata(at.calm).mean();
    const std::string took = fmt::format("took {} on average{}", format(*metadata.mean(), Unit::Nanoseconds),
                                         at.against(calm, Unit::Nanoseconds));
    const std::string part = fmt::format("{} of the time spent on the storage", format(100 * share, Unit::Percent));
    if (share < 1 - mostOfTheTime) {
        return ruledOut(fmt::format("metadata, which was {}.", part));
    }
    const std::vector<SignalReading> disks = onServers(at, sig::diskBusyPercent);
    const bool disksIdle = !disks.empty() && highestOf(disks).during->mean < idleDisk;
    const std::optional<double> calmData = timeOnData(at.calm).mean();
    const bool dataIsQuick = data.count > 0 ? !calmData || *data.mean() <= timesCalm * *calmData : disksIdle;
    if (share < mostOfTheTime || *metadata.mean() < std::max(slowMetadata, timesCalm * calm.value_or(0)) ||
        !dataIsQuick || !slowNodesIn(at).empty()) {
        return doubtful(fmt::format("Metadata operations {}, and were {}.", took, part));
    }
    Lead lead{.weight = Lead::Weight::Likely,
              .evidence = {fmt::format("Metadata operations, such as opens, {}, and were {}.", took, part)},
              .title = disksIdle ? "Metadata contention while the disks idle" : "Slow metadata",
              .remedy = "Pack samples into fewer, larger files, or ask for more metadata servers."};
    if (data.mean()) {
        lead.evidence.push_back(fmt::format("Reads and writes took {}{}.", format(*data.mean(), Unit::Nanoseconds),
                                            at.against(calmData, Unit::Nanoseconds)));
    }
    lead.evidence.push_back(disks.empty() ? "The servers' disks were not watched."
                                          : fmt::format("The servers' busiest disk, {}, worked in {} of the time.",
                                                        highestOf(disks).where(),
                                                        format(highestOf(disks).during->mean, Unit::Percent)));
    addMetadataCounters(at, lead);
    return lead;
}

} // namespace fg::cause

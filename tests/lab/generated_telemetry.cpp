#include "tests/lab/generated_telemetry.h"

#include "core/record/hardware_facts.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/file_systems.h"
#include "core/record/signals/gpus.h"
#include "core/record/signals/path.h"
#include "core/record/signals/system.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::lab {
namespace {

constexpr int gpusOfANode = 8;
constexpr int drivesOfAServer = 4;
constexpr double cpusOfAHost = 128;
constexpr double cardSpeed = 25e9;

std::vector<WatchedNode> watchedIn(const Run& run, std::size_t candidate, std::size_t servers)
{
    std::vector<WatchedNode> nodes;
    nodes.reserve(run.nodes.size() + servers);
    for (const RunNode& node : run.nodes) {
        nodes.push_back({node.host});
    }
    for (std::size_t server = 0; server < servers; ++server) {
        nodes.push_back({fmt::format("oss{}-{}", candidate + 1, server + 1), true});
    }
    return nodes;
}

NodeProfile profileOf(bool isServer)
{
    NodeProfile profile{{{fact::os, "Simulated Linux"},
                         {fact::cpuModel, "Simulated CPU"},
                         {fact::numaNodes, "2"},
                         {"nic.ens1", "simulated, 200 Gb/s, MTU 9000, firmware 1.2.3, NUMA node 0"}}};
    if (isServer) {
        for (int drive = 0; drive < drivesOfAServer; ++drive) {
            profile.facts[fmt::format("drive.nvme{}", drive)] = "model Simulated drive, firmware 4.5";
        }
        return profile;
    }
    profile.facts[fact::gpus] = std::to_string(gpusOfANode);
    for (int gpu = 0; gpu < gpusOfANode; ++gpu) {
        profile.facts[fmt::format("gpu.{}", gpu)] =
            fmt::format("Simulated GPU, at 0000:{}8:00.0, NUMA node {}", gpu + 1, gpu / 4);
    }
    profile.notCollected["gds"] = "nvidia-fs is not loaded.";
    return profile;
}

void put(Beat& beat, const char* name, std::string subject, double value)
{
    beat.values.emplace_back(Signal{name, std::move(subject)}, value);
}

} // namespace

MadeUpTelemetry::MadeUpTelemetry(StoreWriter& store, const Run& run, std::size_t candidate, std::size_t servers,
                                 std::uint64_t seed)
    : clients_(run.nodes.size()),
      servers_(servers),
      path_(run.lead().path),
      duration_(run.lead().timeline.duration),
      writer_(store, watchedIn(run, candidate, servers), 1s),
      random_(seed)
{
    for (std::size_t node = 0; node < clients_ + servers_; ++node) {
        writer_.describe(node, profileOf(node >= clients_));
    }
}

double MadeUpTelemetry::about(double value)
{
    return value * (0.97 + (0.06 * random_.fraction()));
}

Beat MadeUpTelemetry::hostBeat(std::int64_t number, const Load& load, bool isServer)
{
    Beat beat{.number = number, .length = 1s};
    const double moved = load.readBytes + load.writeBytes;
    const double cores = about(std::min(1 + (moved / 1e9), cpusOfAHost / 2));
    put(beat, sig::cpuBusyCores, "", cores);
    put(beat, sig::cpuBusyPercent, "", 100 * cores / cpusOfAHost);
    put(beat, sig::cpuBusiestPercent, "", about(35));
    put(beat, sig::cpuStealPercent, "", 0);
    put(beat, sig::cpuPressurePercent, "", 0);
    put(beat, sig::ioPressurePercent, "", about(4));
    put(beat, sig::pageCacheBytes, "", 12e9);
    put(beat, sig::dirtyBytes, "", 0);
    const double towardsClients = (1.02 * load.readBytes) + (0.005 * load.writeBytes);
    const double towardsServers = (1.02 * load.writeBytes) + (0.005 * load.readBytes);
    put(beat, sig::netRxBytes, "ens1", isServer ? towardsServers : towardsClients);
    put(beat, sig::netTxBytes, "ens1", isServer ? towardsClients : towardsServers);
    // A server is given links enough for all its clients.
    put(beat, sig::netSpeed, "ens1", cardSpeed * static_cast<double>(isServer ? clients_ : 1));
    put(beat, sig::netDrops, "ens1", 0);
    put(beat, sig::netPauses, "ens1", 0);
    put(beat, sig::tcpSegments, "", moved / 9000);
    put(beat, sig::tcpRetransmits, "", 0);
    return beat;
}

void MadeUpTelemetry::addClientValues(Beat& beat, const Load& load)
{
    put(beat, sig::pathReadBytes, path_, load.readBytes);
    put(beat, sig::pathWriteBytes, path_, load.writeBytes);
    put(beat, sig::nfsRetransmits, path_, 0);
    for (const auto& [operation, rate, time] : {std::tuple("READ", load.reads, 0.9 * load.latency),
                                                {"WRITE", load.writeBytes / mib, about(2e6)},
                                                {"GETATTR", about(20), about(150e3)}}) {
        put(beat, sig::nfsOps, operation, rate);
        if (rate > 0) {
            put(beat, sig::nfsRoundTrip, operation, time);
            put(beat, sig::nfsQueued, operation, about(8e3));
        }
    }
    for (int gpu = 0; gpu < gpusOfANode; ++gpu) {
        const std::string name = fmt::format("gpu{}", gpu);
        put(beat, sig::gpuUtilisationPercent, name, 0);
        put(beat, sig::gpuTemperature, name, 31 + gpu);
        put(beat, sig::gpuPower, name, 70 + gpu);
        put(beat, sig::gpuThrottledPercent, name, 0);
    }
}

void MadeUpTelemetry::addServerValues(Beat& beat, const Load& load)
{
    for (int drive = 0; drive < drivesOfAServer; ++drive) {
        const std::string controller = fmt::format("nvme{}", drive);
        const std::string disk = controller + "n1";
        put(beat, sig::diskReadBytes, disk, load.readBytes / drivesOfAServer);
        put(beat, sig::diskWriteBytes, disk, load.writeBytes / drivesOfAServer);
        put(beat, sig::diskOps, disk, load.reads / drivesOfAServer);
        put(beat, sig::diskQueue, disk, about(load.writeBytes > 0 ? 90 : 12));
        put(beat, sig::diskQueueLimit, disk, 1023);
        put(beat, sig::diskLatency, disk, about(load.latency / 2));
        put(beat, sig::diskBusyPercent, disk, about(60));
        put(beat, sig::driveTemperature, controller, 41 + drive);
        put(beat, sig::driveThrottledPercent, controller, 0);
        put(beat, sig::driveSparePercent, controller, 100);
        put(beat, sig::driveWearPercent, controller, 2);
    }
}

void MadeUpTelemetry::follow(std::size_t node, const Interval& tick)
{
    const Tally& reads = tick.ops.at("read");
    const auto writes = tick.ops.find("write");
    const Load load{.readBytes = static_cast<double>(reads.bytes),
                    .writeBytes = writes == tick.ops.end() ? 0 : static_cast<double>(writes->second.bytes),
                    .reads = static_cast<double>(reads.count),
                    .latency = static_cast<double>(reads.latency.mean().value_or(0))};
    const auto add = [&](std::size_t place, Beat beat) {
        std::ranges::sort(beat.values);
        writer_.add(place, beat);
    };
    Beat beat = hostBeat(tick.tick, load, false);
    addClientValues(beat, load);
    add(node, std::move(beat));

    const auto share = static_cast<double>(std::max<std::size_t>(servers_, 1));
    served_ = {served_.readBytes + (load.readBytes / share), served_.writeBytes + (load.writeBytes / share),
               served_.reads + (load.reads / share), served_.latency + (load.latency / static_cast<double>(clients_))};
    if (node + 1 < clients_) {
        return;
    }
    for (std::size_t server = 0; server < servers_; ++server) {
        Beat own = hostBeat(tick.tick, served_, true);
        addServerValues(own, served_);
        add(clients_ + server, std::move(own));
    }
    served_ = {};
}

void MadeUpTelemetry::finish()
{
    writer_.finish(duration_);
}

} // namespace fg::lab

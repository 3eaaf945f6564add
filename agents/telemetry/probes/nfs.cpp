#include "agents/probes/storage_stack.h"
#include "agents/probes/system_file.h"
#include "agents/telemetry/counter_text.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/nfs_text.h"
#include "agents/telemetry/tallies.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/hardware_facts.h"
#include "core/record/signals/file_systems.h"
#include "core/record/signals/path.h"
#include "core/record/signals/path_requests.h"

namespace fg {
namespace {

class NfsClientProbe final : public Probe {
public:
    explicit NfsClientProbe(const ProbeScene& scene) : file_(scene.root + "/proc/self/mountstats")
    {
        const Mount own = scene.path.empty() ? Mount{} : mountOfPath(scene.root, scene.path);
        if (own.type != "nfs" && own.type != "nfs4") {
            throw Error(scene.path.empty() ? "no candidate's path is watched on this node."
                                           : "the candidate's path is not on NFS.");
        }
        point_ = own.point;
        // Counters belong to the superblock, which mounts of one export with the same options have in common.
        for (const Mount& mount : parseMountInfo(readSystemFile(scene.root + "/proc/self/mountinfo"))) {
            if (mount.device == own.device && mount.point != own.point) {
                sharers_.push_back(mount.point);
            }
        }
    }

    void describe(Facts& facts) override
    {
        const NfsMountStats mount = stats();
        if (mount.connections != 0) {
            facts[fact::nfsTransport] = mount.transport;
            facts[fact::nfsConnections] = std::to_string(mount.connections);
        }
        if (!sharers_.empty()) {
            facts[fact::nfsSharedWith] = join(sharers_, ", ");
        }
    }

    void read(Gauges& gauges) override
    {
        constexpr double nanosecondsPerMillisecond = 1e6;
        const NfsMountStats mount = stats();
        if (mount.serverRead && mount.serverWritten) {
            gauges.total(sig::pathReadBytes, point_, *mount.serverRead);
            gauges.total(sig::pathWriteBytes, point_, *mount.serverWritten);
        }
        // The transport's own counts would not do: every mount of the same server shares them.
        std::vector<std::uint64_t> repeats;
        repeats.reserve(mount.operations.size());
        for (const NfsOperation& each : mount.operations) {
            gauges.total(sig::nfsOps, each.name,
                         tallies_.of(sig::nfsOps, each.name, {each.count}, Tallies::Rule::SumOnceUsed));
            gauges.mean(sig::nfsRoundTrip, each.name, each.roundTripMs, each.count, nanosecondsPerMillisecond);
            gauges.mean(sig::nfsQueued, each.name, each.queuedMs, each.count, nanosecondsPerMillisecond);
            if (const bool reads = each.name == "READ"; reads || each.name == "WRITE") {
                gauges.total(reads ? sig::pathReads : sig::pathWrites, point_, each.count);
                gauges.mean(reads ? sig::pathReadLatency : sig::pathWriteLatency, point_,
                            each.queuedMs + each.roundTripMs, each.count, nanosecondsPerMillisecond);
            }
            repeats.push_back(each.transmissions - std::min(each.transmissions, each.count));
        }
        if (!repeats.empty()) {
            gauges.total(sig::nfsRetransmits, {}, tallies_.of(sig::nfsRetransmits, {}, repeats));
        }
    }

private:
    [[nodiscard]] NfsMountStats stats() const
    {
        std::vector<NfsMountStats> mounts = parseMountStats(readSystemFile(file_), point_);
        if (mounts.empty()) {
            throw Error("/proc/self/mountstats does not list " + point_ + ". Check that it is still mounted.");
        }
        return std::move(mounts.back());
    }

    std::string file_;
    std::string point_;
    std::vector<std::string> sharers_;
    Tallies tallies_;
};

class NfsServerProbe final : public Probe {
public:
    explicit NfsServerProbe(const std::string& root) : file_(root + "/proc/net/rpc/nfsd")
    {
        if (counterAfter(readSystemFile(file_), "th ").value_or(0) == 0) {
            throw Error("the kernel's NFS server is not running on this node.");
        }
    }

    void read(Gauges& gauges) override
    {
        const std::string text = readSystemFile(file_);
        if (const std::optional<std::uint64_t> calls = counterAfter(text, "rpc ")) {
            gauges.total(sig::nfsServerCalls, {}, *calls);
        }
        if (const std::optional<std::uint64_t> threads = counterAfter(text, "th ")) {
            gauges.level(sig::nfsServerThreads, {}, static_cast<double>(*threads));
        }
    }

private:
    std::string file_;
};

} // namespace

std::unique_ptr<Probe> openNfsProbe(const ProbeScene& scene)
{
    if (scene.isServer && scene.path.empty()) {
        return std::make_unique<NfsServerProbe>(scene.root);
    }
    return std::make_unique<NfsClientProbe>(scene);
}

} // namespace fg

#include "core/record/signals/file_systems.h"

#include "core/record/signals/catalogue.h"

#include <array>

namespace fg {
namespace {

constexpr std::array nfsSignals{
    SignalKind{sig::nfsOps, "Operations", Unit::PerSecond, "/proc/self/mountstats, per operation"},
    SignalKind{sig::nfsRoundTrip, "Mean round trip", Unit::Nanoseconds, "/proc/self/mountstats: RTT"},
    SignalKind{sig::nfsQueued, "Mean wait on the client", Unit::Nanoseconds, "/proc/self/mountstats: queue time"},
    SignalKind{sig::nfsRetransmits, "Retransmits", Unit::PerSecond,
               "/proc/self/mountstats: transmissions less operations"},
    SignalKind{sig::nfsServerCalls, "Calls served", Unit::PerSecond, "/proc/net/rpc/nfsd: rpc"},
    SignalKind{sig::nfsServerThreads, "Server threads", Unit::Number, "/proc/net/rpc/nfsd: th"},
};

constexpr std::array lustreSignals{
    SignalKind{sig::lustreOps, "Metadata operations", Unit::PerSecond, "llite.*.stats, or else mdc.*.md_stats"},
    SignalKind{sig::lustreMdsOps, "Metadata operations served", Unit::PerSecond, "mdt.*.md_stats"},
    SignalKind{sig::lustreMetadataWait, "Mean wait for metadata", Unit::Nanoseconds, "mdc.*.stats: req_waittime"},
    SignalKind{sig::lustreLocks, "Locks held", Unit::Number, "ldlm.namespaces.*.lock_count"},
    SignalKind{sig::lustreLockCancels, "Lock cancel requests", Unit::PerSecond,
               "mdc.*.stats and osc.*.stats: ldlm_cancel"},
    SignalKind{sig::lustreCacheHitPercent, "Read-ahead hits", Unit::Percent,
               "llite.*.read_ahead_stats: hits and misses"},
};

constexpr std::array kinds{
    ProbeKind{"nfs", "NFS", "The candidate's path on an NFS mount, or a server that runs the kernel's nfsd.",
              "NFS 4.2 in a virtual machine, and recorded files of versions 3 and 4, over TCP and RDMA.", nfsSignals},
    ProbeKind{"lustre", "Lustre",
              "The candidate's path on Lustre, or a metadata server. From Lustre 2.12, root or sudo for most of a "
              "client's counters.",
              "Only recorded files, of clients of Lustre 2.10 and 2.14.", lustreSignals},
};

} // namespace

std::span<const ProbeKind> fileSystemProbeKinds()
{
    return kinds;
}

} // namespace fg

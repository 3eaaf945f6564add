#include "agents/probes/storage_stack.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/lustre_source.h"
#include "agents/telemetry/tallies.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/signals/file_systems.h"
#include "core/record/signals/path.h"
#include "core/record/signals/path_requests.h"

#include <algorithm>

namespace fg {
namespace {

/// Named beforehand, as one must be at zero in the reading before Lustre first lists it. The files also hold counters
/// that are no operations, or parts of these.
constexpr std::string_view operations =
    "open close create mknod mkdir rmdir link symlink unlink rename getattr setattr "
    "truncate readdir statfs fsync sync flock getxattr setxattr intent_lock "
    "enqueue read_page";

constexpr double nanosecondsPerMicrosecond = 1000;

using Counts = std::vector<std::uint64_t>;

class LustreProbe final : public Probe {
public:
    /// `point` is empty on a server.
    LustreProbe(LustreSource source, std::string point) : source_(std::move(source)), point_(std::move(point)) {}

    [[nodiscard]] Duration leastPause() const override { return source_.pause(); }

    void read(Gauges& gauges) override
    {
        files_ = source_.read();
        if (!source_.denied().empty()) {
            gauges.lacks("counters", source_.denied());
        }
        if (const std::optional<std::uint64_t> locks = source_.locks()) {
            gauges.level(sig::lustreLocks, {}, static_cast<double>(*locks));
        }
        if (point_.empty()) {
            readOperations(gauges, sig::lustreMdsOps, "mdt", "md_stats");
            return;
        }
        seesCalls_ = seesCalls_ || !column("llite", "stats", "").empty();
        readOperations(gauges, sig::lustreOps, seesCalls_ ? "llite" : "mdc", seesCalls_ ? "stats" : "md_stats");
        readRequests(gauges);
        readCache(gauges);
        readBytes(gauges);
    }

private:
    /// One counter of each file of a kind. An empty `type` stands for the connections to all servers.
    [[nodiscard]] Counts column(std::string_view type, std::string_view file, std::string_view counter,
                                std::uint64_t LustreCounter::* field = &LustreCounter::samples) const
    {
        Counts counts;
        for (const LustreStats& stats : files_) {
            if (stats.file == file && (type.empty() ? stats.type != "llite" : stats.type == type)) {
                counts.push_back(stats.find(counter).*field);
            }
        }
        return counts;
    }

    void total(Gauges& gauges, const char* name, std::string_view subject, const Counts& counts,
               Tallies::Rule rule = Tallies::Rule::Sum)
    {
        if (!counts.empty()) {
            gauges.total(name, subject, tallies_.of(name, subject, counts, rule));
        }
    }

    void mean(Gauges& gauges, const char* name, const Counts& sums, const Counts& counts, double scale,
              std::string_view subject = {})
    {
        if (!counts.empty()) {
            gauges.mean(name, subject, tallies_.of(name, "sum", sums), tallies_.of(name, "count", counts), scale);
        }
    }

    void readOperations(Gauges& gauges, const char* name, std::string_view type, std::string_view file)
    {
        for (const std::string_view operation : split(operations, ' ')) {
            total(gauges, name, operation, column(type, file, operation), Tallies::Rule::SumOnceUsed);
        }
    }

    void readRequests(Gauges& gauges)
    {
        mean(gauges, sig::lustreMetadataWait, column("mdc", "stats", "req_waittime", &LustreCounter::sum),
             column("mdc", "stats", "req_waittime"), nanosecondsPerMicrosecond);
        total(gauges, sig::lustreLockCancels, {}, column("", "stats", "ldlm_cancel"));
    }

    void readCache(Gauges& gauges)
    {
        const Counts hits = column("llite", "read_ahead_stats", "hits");
        Counts all = column("llite", "read_ahead_stats", "misses");
        all.insert(all.end(), hits.begin(), hits.end());
        mean(gauges, sig::lustreCacheHitPercent, hits, all, 100);
    }

    /// Too few bytes here would pass for reads from a cache, so they are given only where they are all and on time.
    void readBytes(Gauges& gauges)
    {
        const auto isUsed = [this](std::string_view counter) {
            return std::ranges::any_of(column("mdc", "stats", counter), [](std::uint64_t count) { return count != 0; });
        };
        if (source_.pause() != 0s) {
            gauges.lacks("bytes", "through sudo, or with this many targets, the counters are read too seldom to set "
                                  "against a run's own bytes.");
        } else if (isUsed("ost_read") || isUsed("ost_write")) {
            gauges.lacks("bytes",
                         "files have data on the metadata servers, and Lustre does not count all their reads.");
        } else if (source_.denied().empty()) {
            total(gauges, sig::pathReadBytes, point_, column("osc", "stats", "read_bytes", &LustreCounter::sum));
            total(gauges, sig::pathWriteBytes, point_, column("osc", "stats", "write_bytes", &LustreCounter::sum));
            readTransfers(gauges, sig::pathReads, sig::pathReadLatency, "ost_read");
            readTransfers(gauges, sig::pathWrites, sig::pathWriteLatency, "ost_write");
        }
    }

    void readTransfers(Gauges& gauges, const char* rate, const char* latency, std::string_view counter)
    {
        const Counts requests = column("osc", "stats", counter);
        total(gauges, rate, point_, requests);
        mean(gauges, latency, column("osc", "stats", counter, &LustreCounter::sum), requests, nanosecondsPerMicrosecond,
             point_);
    }

    LustreSource source_;
    std::string point_;
    std::vector<LustreStats> files_;
    /// The calls of programs can be read. Without them, the requests that they lead to stand in.
    bool seesCalls_ = false;
    Tallies tallies_;
};

} // namespace

std::unique_ptr<Probe> openLustreProbe(const ProbeScene& scene)
{
    const bool isServer = scene.isServer && scene.path.empty();
    const Mount mount = scene.path.empty() ? Mount{} : mountOfPath(scene.root, scene.path);
    if (!isServer && mount.type != "lustre") {
        throw Error(scene.path.empty() ? "no candidate's path is watched on this node."
                                       : "the candidate's path is not on Lustre.");
    }
    const std::string name = lustreNameIn(mount.source);
    if (!isServer && name.empty()) {
        throw Error("the candidate's path is on a target of Lustre. Name a folder of a client's mount.");
    }
    LustreSource source(scene, name);
    if (source.isEmpty()) {
        throw Error(isServer ? "the node is no metadata server of Lustre."
                             : "neither /sys/fs/lustre nor /proc/fs/lustre lists the candidate's file system. In a "
                               "container, mount the host's /sys.");
    }
    return std::make_unique<LustreProbe>(std::move(source), mount.point);
}

} // namespace fg

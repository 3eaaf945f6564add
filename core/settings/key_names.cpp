#include "core/settings/key_names.h"

#include "core/measure/text.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

struct Counterpart {
    std::string_view inFio;
    std::string_view here;
};

// clang-format off
constexpr auto counterparts = std::to_array<Counterpart>({
    {"bs", "block_size"}, {"bssplit", "block_size"}, {"bsrange", "block_size"},
    {"size", "dataset_size"}, {"filesize", "dataset_size"}, {"nrfiles", "files"},
    {"iodepth", "queue_depth"}, {"numjobs", "workers"}, {"ioengine", "engine"},
    {"runtime", "duration"}, {"time_based", "duration"}, {"ramp_time", "warmup"},
    {"rw", "pattern"}, {"readwrite", "pattern"}, {"random_distribution", "pattern"}, {"norandommap", "pattern"},
    {"rwmixread", "read_percent"}, {"rwmixwrite", "read_percent"},
    {"direct", "cache"}, {"buffered", "cache"}, {"invalidate", "cache"},
    {"rate_iops", "rate"}, {"rate_process", "arrivals"},
    {"fsync", "fsync_every"}, {"end_fsync", "fsync_at_end"},
    {"buffer_compress_percentage", "compression_ratio"}, {"dedupe_percentage", "dedup_ratio"},
    {"hipri", "poll"}, {"cpus_allowed", "pin"}, {"numa_cpu_nodes", "pin"},
    {"steadystate", "until_steady"}, {"directory", "path"}, {"filename", "path"},
});
// clang-format on

} // namespace

std::string_view nearestKey(std::string_view key, std::span<const std::string_view> known)
{
    const auto* found = std::ranges::find(counterparts, key, &Counterpart::inFio);
    const bool applies = found != counterparts.end() && std::ranges::count(known, found->here) > 0;
    return applies ? found->here : nearest(key, known);
}

} // namespace fg

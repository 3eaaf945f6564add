#include "core/settings/in_bucket.h"

#include "core/measure/units.h"
#include "core/settings/notations.h"

#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

struct Unfit {
    const char* key;
    const char* cause;
};

/// A bucket takes these only at their defaults.
constexpr auto onlyAtDefault = std::to_array<Unfit>({
    {"engine", "a bucket is reached through libcurl, and by no other engine"},
    {"cache", "no page cache lies between a node and a bucket"},
    {"precondition", "a bucket has no drive of its own to fill"},
    {"fsync_every", "an object is durable once its PUT is answered, so there is nothing to sync"},
    {"fsync_at_end", "an object is durable once its PUT is answered, so there is nothing to sync"},
    {"staging", "feedgauge does not copy from a bucket to local disks"},
    {"local_first", "feedgauge does not copy from local disks to a bucket"},
});

std::optional<SettingError> whyNoWrites(const WorkloadSettings& settings)
{
    const std::vector<SizeShare> sizes = blockSizes(settings);
    const Bytes block = sizes.back().size;
    if (settings.count("read_percent") == 100 || (sizes.size() == 1 && block == settings.dataset().fileSize)) {
        return std::nullopt;
    }
    const std::uint64_t files = std::min<std::uint64_t>(settings.size("dataset_size").count / block.count, 4096);
    return SettingError(
        "read_percent",
        fmt::format("read_percent: an object cannot be changed in place, so in a bucket each write must replace a "
                    "whole one. {}",
                    sizes.size() > 1 || block.count % (4 * kib) != 0
                        ? "Give block_size one size, a multiple of 4KiB, and set files to dataset_size over that."
                        : fmt::format("Set files = {} and dataset_size = \"{}\", which makes each file one block.",
                                      files, spell(Bytes{files * block.count}))));
}

} // namespace

std::optional<SettingError> whyNotInBucket(const WorkloadSettings& settings)
{
    const std::string_view kind = settings.kind().name;
    if (kind != "block" && kind != "training" && kind != "checkpoint") {
        return SettingError("kind", fmt::format("kind: a {} workload needs a file system. A bucket runs block, "
                                                "training and checkpoint workloads.",
                                                kind));
    }
    for (const auto& [key, cause] : onlyAtDefault) {
        if (settings.isSet(key)) {
            return SettingError(key, fmt::format("{0}: {1}. Leave {0} out.", key, cause));
        }
    }
    if (settings.choice("poll") == "device") {
        return SettingError("poll", "poll: a bucket has no device to poll. Leave poll out, or set it to \"spin\".");
    }
    if (kind == "checkpoint" && settings.choice("mode") == "save" && settings.choice("layout") == "shared") {
        return SettingError("layout", "layout: ranks cannot write into one object at offsets of their own. Set layout "
                                      "= \"per_rank\".");
    }
    return kind == "block" ? whyNoWrites(settings) : std::nullopt;
}

} // namespace fg

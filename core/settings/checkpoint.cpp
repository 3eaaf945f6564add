#include "core/settings/checkpoint.h"

#include "core/measure/units.h"
#include "core/settings/kinds.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

bool restores(const WorkloadSettings& settings)
{
    return settings.choice("mode") == "restore";
}

bool sharesFile(const WorkloadSettings& settings)
{
    return settings.choice("layout") == "shared";
}

/// One dataset serves every scale, so it has the shards of the smallest.
DatasetShape dataset(const WorkloadSettings& settings)
{
    if (!restores(settings)) {
        return {};
    }
    const std::uint64_t ranks = settings.count("ranks");
    const Bytes shard = rankShard(settings, 1);
    return sharesFile(settings) ? DatasetShape{1, Bytes{ranks * shard.count}} : DatasetShape{ranks, shard};
}

Footprint footprint(const WorkloadSettings& settings, std::uint64_t nodes)
{
    if (restores(settings)) {
        return {.sharing = Sharing::WherePossible};
    }
    // The last one is deleted only once the next is safe.
    const std::uint64_t shards = settings.count("ranks") * (settings.isSet("every") ? 2 : 1);
    const Bytes bytes{shards * rankShard(settings, nodes).count};
    const bool shared = sharesFile(settings);
    const bool local = settings.isOn("local_first");
    return {.ownFolders = shared ? 0U : 1U,
            .sharedFolders = shared ? 1U : 0U,
            .localFolders = local ? 1U : 0U,
            .bytes = bytes,
            // Of a shared file: itself, and the empty ones by which the workers find out who renames it.
            .files = shared ? settings.count("workers") : shards,
            .localBytes = local ? bytes : Bytes{}};
}

void checkRecurrence(const WorkloadSettings& settings)
{
    const bool recurs = settings.isSet("every");
    for (const char* key : {"warmup", "duration"}) {
        requireEffect(settings, key, recurs, "every");
    }
    if (recurs && settings.time("every") >= settings.time("duration")) {
        throw SettingError("every", fmt::format("every: no second checkpoint would begin within the duration of {}. "
                                                "Raise duration, or leave every out.",
                                                spell(settings.time("duration"))));
    }
    if (recurs && !restores(settings) && sharesFile(settings)) {
        throw SettingError("every", "every: nodes do not wait for each other, so they could not agree on which shared "
                                    "file is next. Leave every out, and raise repeats.");
    }
    if (recurs && restores(settings) && settings.choice("cache") == "cold") {
        throw SettingError("every", "every: only the first restore would find the cache cold. Set cache = \"direct\", "
                                    "or leave every out and raise repeats.");
    }
}

void check(const WorkloadSettings& settings)
{
    if (settings.size("request_size").count % (4 * kib) != 0) {
        throw SettingError("request_size", "request_size: it must be a multiple of 4KiB. Use a size such as \"4MiB\".");
    }
    if (settings.count("workers") > settings.count("ranks")) {
        throw SettingError("workers", fmt::format("workers: each needs a rank, and ranks is {}. Lower workers.",
                                                  settings.count("ranks")));
    }
    if (!restores(settings) && settings.choice("cache") == "warm") {
        throw SettingError("cache", "cache: a save has no dataset to warm. To write through the page cache, set "
                                    "cache = \"cold\".");
    }
    if (!restores(settings) && settings.choice("poll") == "device") {
        throw SettingError("poll", "poll: a ring that polls a device would make the ranks sync one after another. Set "
                                   "poll = \"spin\", or leave poll out.");
    }
    requireEffect(settings, "local_first", !restores(settings), "mode = \"save\"");
    checkRecurrence(settings);
}

SettingTexts flatOut(const WorkloadSettings& settings)
{
    const Bytes request = std::min(settings.size("request_size"), rankShard(settings, 1));
    const std::uint64_t workers = settings.count("workers");
    const std::uint64_t depth = settings.count("ranks") / workers * settings.count("rank_depth");
    return {{"pattern", "sequential"},
            {"read_percent", restores(settings) ? "100" : "0"},
            {"block_size", spell(request)},
            {"queue_depth", std::to_string(std::min<std::uint64_t>(depth, 4096))},
            {"workers", std::to_string(workers)},
            {"dataset_size", "1TiB"}};
}

/// A run is as long as its checkpoint, so there is nothing to settle.
std::vector<Setting> forOneCheckpoint(std::vector<Setting> settings)
{
    std::erase_if(settings,
                  [](const Setting& each) { return each.name == "until_steady" || each.name == "steady_round"; });
    Setting& warmup = *std::ranges::find(settings, "warmup", &Setting::name);
    warmup.byDefault = "0s";
    Setting& duration = *std::ranges::find(settings, "duration", &Setting::name);
    duration.byDefault = duration.least;
    duration.help = "The time in which checkpoints begin. The run lasts until the last is done.";
    return settings;
}

} // namespace

Bytes rankShard(const WorkloadSettings& checkpoint, std::uint64_t nodes)
{
    const std::uint64_t ranks = std::max(checkpoint.count("job_ranks"), nodes * checkpoint.count("ranks"));
    return Bytes{ceilDivide(checkpoint.size("size").count, ranks * 4 * kib) * 4 * kib};
}

WorkloadKind checkpointKind()
{
    using enum SettingType;
    return {
        .name = "checkpoint",
        .help = "A job's ranks save or restore its state, all at once. It gives the time that the slowest takes.",
        .settings = forOneCheckpoint(withCommonSettings({
            {.name = "mode",
             .type = Choice,
             .byDefault = "save",
             .help = "`restore` reads files that were written beforehand, by another node where the path is shared.",
             .choices = {"save", "restore"}},
            shrinking(
                {"size", Size, "1GiB", "4KiB", "1PiB", "The whole job's checkpoint, split evenly over its ranks."}),
            {"ranks", Count, "8", "1", "256", "Ranks per node."},
            {"job_ranks", Count, "", "1", "1000000",
             "Ranks of the whole job. A run with fewer moves only their shards, and not all of `size`."},
            {.name = "layout",
             .type = Choice,
             .byDefault = "per_rank",
             .help = "A file for each rank, or one file in which each rank has its part.",
             .choices = {"per_rank", "shared"}},
            switchSetting("local_first", "Save to the node's `scratch` folder, and then copy that to the candidate."),
            {"every", Time, "", "10ms", "168h",
             "From one checkpoint's start to the next. Leave it out for one checkpoint in each run."},
            {"request_size", Size, "4MiB", "4KiB", "256MiB", "The largest single read or write."},
            {"rank_depth", Count, "2", "1", "64", "Requests that each rank keeps in flight."},
            {"workers", Count, "1", "1", "256", "Threads per node. They share out its ranks, and each times its own."},
        })),
        .check = check,
        .dataset = dataset,
        .governingMetric =
            [](const WorkloadSettings& settings) { return std::string(settings.choice("mode")) + ".max"; },
        .flatOut = flatOut,
        .footprint = footprint,
        .outlastsDuration = [](const WorkloadSettings&) { return true; },
    };
}

} // namespace fg

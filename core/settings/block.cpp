#include "core/measure/units.h"
#include "core/settings/kinds.h"
#include "core/settings/notations.h"
#include "core/settings/open_files.h"

#include <fmt/core.h>

namespace fg {
namespace {

/// Every worker holds every file open.
constexpr std::uint64_t mostOpenFiles = 65536;

DatasetShape dataset(const WorkloadSettings& settings)
{
    const std::uint64_t size = settings.size("dataset_size").count;
    const Reducibility reducibility{settings.count("compression_ratio"), settings.count("dedup_ratio")};
    if (const std::uint64_t files = settings.count("files"); files != 0) {
        return {files, Bytes{roundUp(ceilDivide(size, files), 4 * kib)}, reducibility};
    }
    // In whole MiB, so that workloads with different blocks mostly share one dataset.
    DatasetShape shape = spreadOverFiles(Bytes{size}, Bytes{roundUp(blockSizes(settings).back().size.count, mib)});
    shape.reducibility = reducibility;
    return shape;
}

void checkSizes(const WorkloadSettings& settings)
{
    const std::vector<SizeShare> sizes = blockSizes(settings);
    for (const SizeShare& share : sizes) {
        if (share.size.count % 512 != 0) {
            throw SettingError("block_size", fmt::format("block_size: {} bytes is not a multiple of 512. Use a size "
                                                         "such as \"4KiB\"; kB and MB are powers of 1000.",
                                                         share.size.count));
        }
    }
    const Bytes block = sizes.back().size;
    const DatasetShape shape = dataset(settings);
    const std::uint64_t workers = settings.count("workers");
    if (shape.fileSize < block && shape.files > 1) {
        throw SettingError("files", fmt::format("files: each would have {}, which is less than a block of {}. Lower "
                                                "files, or raise dataset_size.",
                                                format(shape.fileSize), format(block)));
    }
    if (settings.size("dataset_size").count < block.count * workers ||
        shape.fileSize.count / block.count * shape.files < workers) {
        throw SettingError("dataset_size",
                           fmt::format("dataset_size: {} does not hold one block of {} for each worker. "
                                       "Raise dataset_size.",
                                       format(settings.size("dataset_size")), format(block)));
    }
    if (shape.files * workers > mostOpenFiles) {
        throw SettingError("files", fmt::format("files times workers is {}, and a node can hold {} open. Lower one of "
                                                "them.",
                                                shape.files * workers, mostOpenFiles));
    }
    if (sizes.size() > 1 && settings.choice("pattern") == "shuffled") {
        throw SettingError("pattern", "pattern: \"shuffled\" visits every block once, which needs blocks of one size. "
                                      "Give block_size one size, or set pattern = \"random\".");
    }
}

void check(const WorkloadSettings& settings)
{
    checkSizes(settings);
    if (const std::uint64_t depth = settings.count("queue_depth") * settings.count("workers"); depth > mostInFlight) {
        throw SettingError("queue_depth", fmt::format("queue_depth times workers is {}, and a node can keep {} in "
                                                      "flight. Lower one of them.",
                                                      depth, mostInFlight));
    }
    const std::string_view pattern = settings.choice("pattern");
    requireEffect(settings, "zipf_skew", pattern == "zipf", "pattern = \"zipf\"");
    for (const char* key : {"hot_data_percent", "hot_request_percent"}) {
        requireEffect(settings, key, pattern == "hotspot", "pattern = \"hotspot\"");
    }
    requireEffect(settings, "arrivals", settings.isSet("rate"), "a rate");
    for (const char* key : {"fsync_every", "fsync_at_end"}) {
        requireEffect(settings, key, settings.count("read_percent") < 100, "writes (read_percent under 100)");
    }
}

std::string governingMetric(const WorkloadSettings& settings)
{
    const std::string operation = settings.count("read_percent") >= 50 ? "read" : "write";
    // At a set rate every candidate that keeps up has the same IOPS, so latency is what tells them apart.
    if (settings.isSet("rate")) {
        return operation + ".p99";
    }
    return operation + (meanBlockSize(settings) < 64 * kib ? ".iops" : ".throughput");
}

SettingTexts flatOut(const WorkloadSettings& settings)
{
    SettingTexts texts = settings.texts();
    for (const char* key : {"rate", "arrivals", "fsync_every", "fsync_at_end"}) {
        texts.erase(key);
    }
    return texts;
}

} // namespace

WorkloadKind blockKind()
{
    using enum SettingType;
    return {
        .name = "block",
        .help = "Reads and writes in a set of files on each node: the corners of a spec sheet, or any mix.",
        .settings = withCommonSettings({
            {.name = "pattern",
             .type = Choice,
             .byDefault = "random",
             .help = "The order of offsets. `shuffled` visits every block once in each pass. There and in "
                     "`sequential`, each worker has its own part.",
             .choices = {"random", "sequential", "shuffled", "zipf", "hotspot"}},
            optionalSetting({"zipf_skew", Decimal, "1.2", "0.01", "10",
                             "The n-th most popular block is asked for in proportion to 1/n to this power."}),
            optionalSetting({"hot_data_percent", Count, "20", "1", "99", "The share of the data in the hot spot."}),
            optionalSetting({"hot_request_percent", Count, "80", "1", "100", "The share of requests that go to it."}),
            {"read_percent", Count, "100", "0", "100", "The share of reads; the rest are writes."},
            {.name = "block_size",
             .type = Size,
             .byDefault = "4KiB",
             .least = "512B",
             .most = "256MiB",
             .help = "Bytes per operation, a multiple of 512. A mix gives each size its percentage of the operations.",
             .notation = sizeMix()},
            {"queue_depth", Count, "32", "1", "4096", "Operations in flight per worker."},
            {"workers", Count, "1", "1", "256", "Threads per node."},
            optionalSetting({.name = "rate",
                             .type = Count,
                             .least = "1",
                             .most = "100000000",
                             .help = "Operations or bytes per second per node. Leave it out for as fast as possible.",
                             .notation = byteRate()}),
            optionalSetting({.name = "arrivals",
                             .type = Choice,
                             .byDefault = "even",
                             .help = "Whether requests at a `rate` are evenly spaced, or come at random.",
                             .choices = {"even", "poisson"}}),
            optionalSetting({"files", Count, "", "1", "4096",
                             "Files per node. Leave it out for up to 64, of at least 1 MiB each."}),
            optionalSetting({"fsync_every", Count, "", "1", "1000000000",
                             "A worker syncs a file each time that it has completed this many writes to it."}),
            switchSetting("fsync_at_end", "Sync what was written after `duration`, and count the time that it takes."),
            optionalSetting({"compression_ratio", Decimal, "1", "1", "10", "How far the data can be compressed."}),
            optionalSetting({"dedup_ratio", Decimal, "1", "1", "100", "How far it can be deduplicated."}),
            optionalSetting({"precondition", Count, "0", "0", "10",
                             "How often the whole dataset is written again before each run."}),
            datasetSizeSetting(),
        }),
        .check = check,
        .dataset = dataset,
        .governingMetric = governingMetric,
        .flatOut = flatOut,
        .outlastsDuration = [](const WorkloadSettings& settings) { return settings.isOn("fsync_at_end"); },
    };
}

} // namespace fg

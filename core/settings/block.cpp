#include "core/measure/units.h"
#include "core/settings/kinds.h"

#include <fmt/core.h>

namespace fg {
namespace {

void check(const WorkloadSettings& settings)
{
    const Bytes block = settings.size("block_size");
    if (block.count % 512 != 0) {
        throw SettingError("block_size", fmt::format("block_size: {} bytes is not a multiple of 512. Use a size such "
                                                     "as \"4KiB\"; kB and MB are powers of 1000.",
                                                     block.count));
    }
    if (settings.size("dataset_size").count < block.count * settings.count("workers")) {
        throw SettingError("dataset_size",
                           fmt::format("dataset_size: {} does not hold one block of {} for each worker. "
                                       "Raise dataset_size.",
                                       format(settings.size("dataset_size")), format(block)));
    }
    if (const std::uint64_t depth = settings.count("queue_depth") * settings.count("workers"); depth > mostInFlight) {
        throw SettingError("queue_depth", fmt::format("queue_depth times workers is {}, and a node can keep {} in "
                                                      "flight. Lower one of them.",
                                                      depth, mostInFlight));
    }
}

DatasetShape dataset(const WorkloadSettings& settings)
{
    return {1, Bytes{ceilDivide(settings.size("dataset_size").count, 4 * kib) * 4 * kib}};
}

std::string governingMetric(const WorkloadSettings& settings)
{
    const std::string operation = settings.count("read_percent") >= 50 ? "read" : "write";
    // At a set rate every candidate that keeps up has the same IOPS, so latency is what tells them apart.
    if (settings.count("rate") != 0) {
        return operation + ".p99";
    }
    return operation + (settings.size("block_size") < Bytes{64 * kib} ? ".iops" : ".throughput");
}

} // namespace

WorkloadKind blockKind()
{
    using enum SettingType;
    return {
        .name = "block",
        .help = "Reads and writes of one size in one file per node: the corners of a spec sheet, or any mix.",
        .settings = withCommonSettings({
            {.name = "pattern",
             .type = Choice,
             .byDefault = "random",
             .help = "The order of offsets. Sequential workers each keep to their own part of the file.",
             .choices = {"random", "sequential"}},
            {"read_percent", Count, "100", "0", "100", "The share of reads; the rest are writes."},
            {"block_size", Size, "4KiB", "512B", "256MiB", "Bytes per operation, a multiple of 512."},
            {"queue_depth", Count, "32", "1", "4096", "Operations in flight per worker."},
            {"workers", Count, "1", "1", "256", "Threads per node."},
            {.name = "rate",
             .type = Count,
             .least = "1",
             .most = "100000000",
             .help = "Operations per second per node, evenly spaced. Leave it out for as fast as possible.",
             .silentAtDefault = true},
        }),
        .check = check,
        .dataset = dataset,
        .governingMetric = governingMetric,
    };
}

} // namespace fg

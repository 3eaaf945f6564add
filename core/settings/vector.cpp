#include "core/settings/kinds.h"
#include "core/settings/open_files.h"
#include "core/settings/serving.h"

#include <fmt/core.h>

#include <numeric>

namespace fg {
namespace {

DatasetShape dataset(const WorkloadSettings& settings)
{
    const std::uint64_t node = graphNodeSize(settings).count;
    return spreadOverFiles(Bytes{settings.count("vectors") * node}, Bytes{std::lcm<std::uint64_t>(node, mib)});
}

void check(const WorkloadSettings& settings)
{
    checkServingSettings(settings, "beam");
    if (const std::uint64_t visited = settings.count("rounds") * settings.count("beam");
        settings.count("vectors") < visited) {
        throw SettingError("vectors", fmt::format("vectors: {} are fewer than the {} that one query visits. Raise "
                                                  "vectors, or lower rounds or beam.",
                                                  settings.count("vectors"), visited));
    }
}

} // namespace

Bytes graphNodeSize(const WorkloadSettings& vector)
{
    // Four bytes for each dimension, for each neighbour, and for the number of neighbours.
    return Bytes{roundUp(4 * (vector.count("dimensions") + vector.count("degree") + 1), 4 * kib)};
}

WorkloadKind vectorKind()
{
    using enum SettingType;
    return {
        .name = "vector",
        .help = "Queries that walk a graph index on disk, round by round. It gives the latency of whole queries.",
        .settings = withServingSettings({
            shrinking({"vectors", Count, "1000000", "1", "4000000000", "Vectors in each node's index."}),
            {"dimensions", Count, "1536", "1", "16384", "Four-byte numbers in a vector."},
            {"degree", Count, "64", "1", "1024", "Neighbours that are stored with each vector."},
            {"rounds", Count, "25", "1", "1000", "Rounds in a query. Each waits for the slowest read of the last."},
            {"beam", Count, "4", "1", "256", "Reads in each round, sent together."},
        }),
        .check = check,
        .dataset = dataset,
        .governingMetric = [](const WorkloadSettings&) { return std::string("query.p99"); },
        .flatOut =
            [](const WorkloadSettings& settings) { return servingFlatOut(settings, "beam", graphNodeSize(settings)); },
    };
}

} // namespace fg

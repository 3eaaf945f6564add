#include "core/measure/units.h"
#include "core/settings/kinds.h"

#include <fmt/core.h>

namespace fg {
namespace {

constexpr std::uint64_t mostFiles = 100'000'000;

DatasetShape dataset(const WorkloadSettings& settings)
{
    const std::uint64_t perFile = settings.count("samples_per_file");
    return {settings.size("dataset_size").count / (settings.size("sample_size").count * perFile),
            Bytes{sampleStride(settings).count * perFile}};
}

void check(const WorkloadSettings& settings)
{
    if (settings.size("read_size").count % (4 * kib) != 0) {
        throw SettingError("read_size", "read_size: it must be a multiple of 4KiB. Use a size such as \"1MiB\".");
    }
    if (const std::uint64_t readers = settings.count("gpus") * settings.count("readers"); readers > mostInFlight) {
        throw SettingError("readers", fmt::format("readers times gpus is {}, and a node can run {}. Lower one of them.",
                                                  readers, mostInFlight));
    }
    const std::uint64_t files = dataset(settings).files;
    const std::uint64_t perFile = settings.count("samples_per_file");
    const std::uint64_t filesNeeded = ceilDivide(settings.count("batch_size"), perFile);
    if (files < filesNeeded) {
        throw SettingError("dataset_size",
                           fmt::format("dataset_size: {} does not hold the whole files of one batch, which take {}. "
                                       "Raise dataset_size.",
                                       format(settings.size("dataset_size")),
                                       format(Bytes{filesNeeded * perFile * settings.size("sample_size").count})));
    }
    if (files > mostFiles) {
        throw SettingError("dataset_size", fmt::format("dataset_size: it takes {} files per node, and the limit is {}. "
                                                       "Lower it, or raise samples_per_file.",
                                                       files, mostFiles));
    }
}

SettingTexts flatOut(const WorkloadSettings& settings)
{
    const Bytes read = std::min(settings.size("read_size"), sampleStride(settings));
    const std::uint64_t readers = std::min<std::uint64_t>(settings.count("gpus") * settings.count("readers"), 4096);
    return {{"block_size", spell(read)}, {"queue_depth", std::to_string(readers)}};
}

} // namespace

Bytes sampleStride(const WorkloadSettings& training)
{
    return Bytes{ceilDivide(training.size("sample_size").count, 4 * kib) * 4 * kib};
}

WorkloadKind trainingKind()
{
    using enum SettingType;
    return {
        .name = "training",
        .help = "A data loader that feeds emulated GPUs, which meet after each step. It gives stall and step time.",
        .settings = withCommonSettings({
            {"gpus", Count, "8", "1", "1024", "Emulated GPUs per node."},
            {"batch_size", Count, "8", "1", "65536", "Samples per GPU and step."},
            {"step_time", Time, "100ms", "100us", "10min", "How long a GPU computes on one batch."},
            {"sample_size", Size, "1MiB", "512B", "64GiB", "Bytes per sample; stored and read in whole 4 KiB pages."},
            {"samples_per_file", Count, "1", "1", "1000000",
             "Files are shuffled; the samples of one are read in order."},
            {"readers", Count, "4", "1", "256", "Readers per GPU. Each fetches whole batches, one sample at a time."},
            {"prefetch", Count, "2", "1", "1024", "Batches that each reader may work ahead."},
            {"read_size", Size, "1MiB", "4KiB", "256MiB", "The largest single read; a longer sample takes several."},
        }),
        .check = check,
        .dataset = dataset,
        .governingMetric = [](const WorkloadSettings&) { return std::string("gpu.stall"); },
        .flatOut = flatOut,
        .traits = "steps meet on each node",
    };
}

} // namespace fg

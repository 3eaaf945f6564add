#include "core/settings/training.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/settings/gpu_use.h"
#include "core/settings/kinds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace fg {
namespace {

constexpr std::uint64_t mostFiles = 100'000'000;

DatasetShape dataset(const WorkloadSettings& settings)
{
    if (settings.isSet("source")) {
        return {};
    }
    const std::uint64_t perFile = settings.count("samples_per_file");
    return {.files = settings.size("dataset_size").count / (settings.size("sample_size").count * perFile),
            .fileSize = Bytes{sampleStride(settings).count * perFile},
            .deviation = settings.size("sample_deviation")};
}

Footprint footprint(const WorkloadSettings& settings, std::uint64_t nodes)
{
    Footprint footprint{.sharing = settings.isOn("shared_dataset") ? Sharing::Required : Sharing::None};
    if (settings.isSet("checkpoint.size")) {
        // The last one is deleted only once the next is safe.
        footprint.ownFolders = 1;
        footprint.bytes = Bytes{2 * settings.count("gpus") * checkpointShard(settings, nodes).count};
        footprint.files = 2 * settings.count("gpus");
    }
    if (settings.isOn("staging")) {
        footprint.localBytes = Bytes{dataset(settings).size().count * (settings.isOn("shared_dataset") ? nodes : 1)};
    }
    return footprint;
}

/// A folder under the candidate's path, without any step up or to itself.
std::optional<std::string> canonicalSource(std::string_view text)
{
    if (text == "generated") {
        return std::nullopt;
    }
    std::vector<std::string> names;
    for (const std::string_view name : split(text, '/')) {
        if (!name.empty() && name != ".") {
            names.emplace_back(name);
        }
    }
    if (text.starts_with('/') || names.empty() || std::ranges::count(names, "..") > 0 || text.size() > 1024) {
        throw BadInput(fmt::format("{} is not a folder under the candidate's path. Write the part that follows that "
                                   "path, like \"datasets/images\", without \"..\".",
                                   quote(text)));
    }
    return join(names, "/") + "/";
}

/// As Linux allows them, less what would need quoting anywhere.
std::optional<std::string> canonicalInterface(std::string_view text)
{
    const std::string_view name = trim(text);
    if (lowerCase(name) == "auto") {
        return std::nullopt;
    }
    const auto fits = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-.:").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (name.empty() || name.size() > 15 || !std::ranges::all_of(name, fits) ||
        name.find_first_not_of("0123456789.:") == std::string_view::npos) {
        throw BadInput(fmt::format("{} is not the name of a network interface. Write one that `ip address` lists on "
                                   "every node, like \"ib0\", or leave the key out.",
                                   quote(text)));
    }
    return std::string(name);
}

void checkCheckpoints(const WorkloadSettings& settings)
{
    for (const char* key : {"checkpoint.every", "checkpoint.mode"}) {
        requireEffect(settings, key, settings.isSet("checkpoint.size"), "checkpoint.size");
    }
    if (settings.isSet("checkpoint.size") && settings.time("checkpoint.every") > settings.time("duration")) {
        throw SettingError("checkpoint.every",
                           fmt::format("checkpoint.every: {} is longer than the duration of {}, so the run would not "
                                       "show what checkpoints cost. Raise duration, or lower every.",
                                       spell(settings.time("checkpoint.every")), spell(settings.time("duration"))));
    }
}

void checkSource(const WorkloadSettings& settings)
{
    for (const char* key : {"dataset_size", "sample_deviation", "shared_dataset"}) {
        requireEffect(settings, key, !settings.isSet("source"), "a generated dataset (leave source out)");
    }
    requireEffect(settings, "sample_deviation", settings.count("samples_per_file") == 1, "samples_per_file = 1");
    for (const char* key : {"source", "staging"}) {
        requireEffect(settings, key, settings.choice("engine") != "null", "an engine that touches storage");
    }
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
    checkCheckpoints(settings);
    checkSource(settings);
    for (const char* key : {"interface", "collective"}) {
        requireEffect(settings, key, meetsAcrossNodes(settings), "meet = \"job\"");
    }
    if (settings.isOn("real_gpus") && settings.isSet("collective")) {
        throw SettingError("collective", "collective: it runs on the CPU, where real GPUs cannot wait for it. Leave "
                                         "out collective, or real_gpus.");
    }
    if (settings.isSet("source")) {
        return;
    }
    const std::uint64_t files = dataset(settings).files;
    const std::uint64_t perFile = settings.count("samples_per_file");
    const std::uint64_t filesNeeded = filesOfOneStep(settings);
    if (files < filesNeeded) {
        throw SettingError(
            "dataset_size",
            fmt::format("dataset_size: {} does not hold the whole files of one batch for {}, which take {}. "
                        "Raise dataset_size, or lower batch_size or the number of GPUs.",
                        format(settings.size("dataset_size")), plural(settings.count("gpus"), "GPU"),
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

std::uint64_t filesOfOneStep(const WorkloadSettings& training)
{
    return ceilDivide(training.count("gpus") * training.count("batch_size"), training.count("samples_per_file"));
}

bool meetsAcrossNodes(const WorkloadSettings& settings)
{
    return settings.kind().name == "training" && settings.choice("meet") == "job";
}

WorkloadSettings uncoupled(const WorkloadSettings& settings)
{
    if (!meetsAcrossNodes(settings)) {
        return settings;
    }
    SettingTexts texts = settings.texts();
    texts["meet"] = "node";
    texts.erase("interface");
    texts.erase("collective");
    return {settings.kind().name, texts};
}

bool copiesToRealGpus(const WorkloadSettings& training)
{
    return training.isOn("real_gpus") && !isGpuEngine(training.choice("engine"));
}

std::uint32_t loaderSlots(const WorkloadSettings& training)
{
    return static_cast<std::uint32_t>(training.count("gpus") * training.count("readers") *
                                      (copiesToRealGpus(training) ? 2 : 1));
}

std::uint32_t gpuOfSlot(const WorkloadSettings& training, std::uint32_t slot)
{
    const std::uint32_t ofLoader = loaderSlots(training);
    return slot < ofLoader ? static_cast<std::uint32_t>(slot / training.count("readers") % training.count("gpus"))
                           : (slot - ofLoader) / checkpointDepth;
}

Bytes sampleStride(const WorkloadSettings& training)
{
    return Bytes{ceilDivide(training.size("sample_size").count, 4 * kib) * 4 * kib};
}

Bytes checkpointShard(const WorkloadSettings& training, std::uint64_t nodes)
{
    return Bytes{ceilDivide(training.size("checkpoint.size").count, nodes * training.count("gpus") * 4 * kib) * 4 *
                 kib};
}

WorkloadKind trainingKind()
{
    using enum SettingType;
    return {
        .name = "training",
        .help =
            "A data loader that feeds emulated or real GPUs, which meet after each step. It gives stall and step time.",
        .settings = withCommonSettings({
            {"gpus", Count, "8", "1", "1024", "GPUs per node. They are emulated, unless `real_gpus` is on."},
            switchSetting("real_gpus",
                          "Run the steps on [the nodes' own GPUs](real-gpus.md), and measure stall there."),
            {"batch_size", Count, "8", "1", "65536", "Samples per GPU and step."},
            {"step_time", Time, "100ms", "100us", "10min", "How long a GPU computes on one batch."},
            shrinking({"sample_size", Size, "1MiB", "512B", "64GiB",
                       "Bytes per sample; stored and read in whole 4 KiB pages."}),
            shrinking(
                optionalSetting({"sample_deviation", Size, "0B", "0B", "64GiB", "The standard deviation of that."})),
            {"samples_per_file", Count, "1", "1", "1000000",
             "Files are shuffled; the samples of one are read in order."},
            {"readers", Count, "4", "1", "256", "Readers per GPU. Each fetches whole batches, one sample at a time."},
            {"prefetch", Count, "2", "1", "1024", "Batches that each reader may work ahead."},
            {"read_size", Size, "1MiB", "4KiB", "256MiB", "The largest single read; a longer sample takes several."},
            datasetSizeSetting(),
            switchSetting("shared_dataset", "Every node reads from the data of all, as from one dataset."),
            optionalSetting({.name = "source",
                             .type = Choice,
                             .byDefault = "generated",
                             .help = "Your own dataset, to read in place. It is never written.",
                             .choices = {"generated"},
                             .notation = {"a folder under the candidate's path", canonicalSource}}),
            switchSetting("staging", "Copy the dataset to each node's `scratch` first, timed, and train from there."),
            shrinking(optionalSetting({"checkpoint.size", Size, "", "4KiB", "1PiB",
                                       "The whole job's checkpoint, of which each GPU writes its part."})),
            optionalSetting({"checkpoint.every", Time, "30s", "100ms", "168h",
                             "From one checkpoint to the next. The first is due after half of it."}),
            optionalSetting(
                {.name = "checkpoint.mode",
                 .type = Choice,
                 .byDefault = "sync",
                 .help = "`sync` stops the GPUs while it is written; `async` only while the one before still is.",
                 .choices = {"sync", "async"}}),
            optionalSetting({.name = "meet",
                             .type = Choice,
                             .byDefault = "job",
                             .help = "Who waits for the slowest GPU after each step: those of [all nodes](one-job.md), "
                                     "or only those of its own.",
                             .choices = {"node", "job"}}),
            optionalSetting(
                {.name = "interface",
                 .type = Choice,
                 .byDefault = "auto",
                 .help = "Where the nodes link to each other. `auto` takes the address that SSH came in on.",
                 .choices = {"auto"},
                 .notation = {"a network interface, like `ib0`", canonicalInterface}}),
            shrinking(optionalSetting({"collective", Size, "", "4KiB", "64GiB",
                                       "What the nodes all-reduce after each step, in a ring, over TCP."})),
        }),
        .check = check,
        .dataset = dataset,
        .governingMetric = [](const WorkloadSettings&) { return std::string("gpu.stall"); },
        .flatOut = flatOut,
        .footprint = footprint,
        // Part of every stored fingerprint, and true whatever `meet` adds.
        .traits = "steps meet on each node",
    };
}

} // namespace fg

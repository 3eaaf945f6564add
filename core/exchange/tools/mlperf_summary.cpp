#include "core/exchange/tools/mlperf.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/lists.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg::tools {
namespace {

struct MlperfModel {
    std::string_view name;
    /// As paths spell it.
    std::string_view mark;
    std::uint64_t sampleBytes = 0;
};

constexpr auto trainingModels = std::to_array<MlperfModel>({
    {"unet3d", "unet", 146'600'628},
    {"resnet50", "resnet", 114'660},
    {"cosmoflow", "cosmoflow", 2'828'486},
    {"retinanet", "retinanet", 322'957},
    {"bert", "bert"},
    {"dlrm", "dlrm"},
    {"flux", "flux"},
});
constexpr auto checkpointModels = std::to_array<MlperfModel>({
    {"llama3-8b", "llama3-8b"},
    {"llama3-70b", "llama3-70b"},
    {"llama3-405b", "llama3-405b"},
    {"llama3-1t", "llama3-1t"},
});

/// At the start of a word: "bert" is not in "robert".
bool mentions(const std::string& part, std::string_view mark)
{
    for (std::size_t at = part.find(mark); at != std::string::npos; at = part.find(mark, at + 1)) {
        if (at == 0 || std::isalpha(static_cast<unsigned char>(part[at - 1])) == 0) {
            return true;
        }
    }
    return false;
}

std::optional<double> amountOf(const JsonValue& value)
{
    const std::optional<double> number = value.number();
    return number && *number >= 0 && *number < 1e12 ? number : std::nullopt;
}

std::string listOf(const JsonValue& numbers)
{
    std::vector<std::string> texts;
    for (const JsonValue& item : numbers.items()) {
        texts.push_back(item.number() ? fmt::format("{:.1f}%", *item.number()) : "unknown");
    }
    return join(texts, ", ");
}

/// What training and checkpoints have in common. `perNode` is the setting for the accelerators of one node.
ForeignRun startOf(const JsonValue& summary, const std::string& kind, const std::string& perNode)
{
    ForeignRun run{.kind = kind};
    const std::uint64_t gpus = summary["num_accelerators"].count().value_or(0);
    const std::uint64_t hosts = summary["num_hosts"].count().value_or(0);
    run.gpus = gpus > 0 ? std::optional(gpus) : std::nullopt;
    run.nodeCount = hosts > 0 ? std::optional(hosts) : std::nullopt;
    if (gpus > 0 && hosts > 0 && gpus % hosts == 0) {
        run.settings[perNode] = std::to_string(gpus / hosts);
    }
    const std::optional<double> start = instantOf(summary["start"].text(), false);
    const std::optional<double> end = instantOf(summary["end"].text(), false);
    if (start && end && *end > *start) {
        run.seconds = *end - *start;
    }
    if (start) {
        run.details.emplace_back("Started, by its own clock", summary["start"].text());
    }
    return run;
}

void nameTraining(ForeignRun& run, const std::filesystem::path& path, std::uint64_t sampleBytes)
{
    run.workload = modelInPath(path, false);
    const auto* const model = std::ranges::find(trainingModels, sampleBytes, &MlperfModel::sampleBytes);
    if (!run.workload.empty()) {
        run.details.emplace_back("Workload named", "by the file's path");
    } else if (sampleBytes > 0 && model != trainingModels.end()) {
        run.workload = model->name;
        run.details.emplace_back("Workload named", "by the size of its samples");
    } else {
        run.workload = "DLIO training";
    }
}

void addUtilisation(ForeignRun& run, const JsonValue& metric)
{
    const std::optional<double> used = metric["train_au_mean_percentage"].number();
    if (!used) {
        return;
    }
    run.details.emplace_back("Accelerator utilisation", fmt::format("{:.2f}%", *used));
    if (*used >= 0 && *used <= 100) {
        run.stallPercent = 100 - *used;
    } else {
        run.doubts.emplace_back("Its accelerator utilisation is not between 0 and 100%, so its stall is unknown.");
    }
    if (const std::string epochs = listOf(metric["train_au_percentage"]); !epochs.empty()) {
        run.details.emplace_back("Utilisation by epoch", epochs);
    }
    const std::string_view verdict = metric["train_au_meet_expectation"].text();
    if (!verdict.empty()) {
        run.details.emplace_back("MLPerf's verdict", verdict);
    }
    if (verdict == "fail") {
        run.doubts.push_back(
            fmt::format("It fails MLPerf's test: its accelerators were busy for only {:.1f}% of the time.", *used));
    }
}

bool mayBeCached(const JsonValue& summary)
{
    const auto isSet = [](const JsonValue& value) { return value.flag().value_or(value.number().value_or(0) > 0); };
    return isSet(summary["potential_caching"]) || std::ranges::any_of(summary["potential_caching"].items(), isSet);
}

ForeignRun trainingOf(const JsonValue& summary, const std::filesystem::path& path)
{
    const JsonValue& metric = summary["metric"];
    ForeignRun run = startOf(summary, "training", "gpus");
    addUtilisation(run, metric);
    run.governingMetric = run.stallPercent ? "gpu.stall" : "read.throughput";
    // DLIO's MB are MiB, and its GB are GiB.
    const std::optional<double> mebibytes = amountOf(metric["train_io_mean_MB_per_second"]);
    const std::optional<double> samples = amountOf(metric["train_throughput_mean_samples_per_second"]);
    if (mebibytes) {
        run.ops["read"].bytesPerSecond = *mebibytes * mib;
    }
    if (samples) {
        run.details.emplace_back("Samples per second", fmt::format("{:.2f}", *samples));
    }
    const std::uint64_t sampleBytes = mebibytes && samples > 0 ? wholeOf(*mebibytes * mib / *samples) : 0;
    if (sampleBytes > 0) {
        run.settings["sample_size"] = spell(Bytes{sampleBytes});
    }
    if (const std::optional<std::uint64_t> perFile = summary["num_samples_per_file"].count()) {
        run.settings["samples_per_file"] = std::to_string(*perFile);
    }
    if (const std::optional<double> data = amountOf(summary["data_size_per_host_GB"]); data > 0) {
        run.settings["dataset_size"] = spell(Bytes{wholeOf(*data * gib)});
    }
    nameTraining(run, path, sampleBytes);
    if (mayBeCached(summary)) {
        run.doubts.emplace_back(
            "DLIO warns that a host's share of the data fits in its memory, which may have served it.");
    }
    if (samples == 0 || mebibytes == 0) {
        run.state = RunState::Failed;
        run.error = "DLIO counted no step of training.";
    }
    return run;
}

/// `verb` is DLIO's: "save" or "load".
std::optional<ForeignRun> checkpointOf(const JsonValue& summary, const std::filesystem::path& path,
                                       const std::string& verb)
{
    const JsonValue& metric = summary["metric"];
    const std::optional<double> gibibytes = amountOf(metric[verb + "_checkpoint_io_mean_GB_per_second"]);
    if (gibibytes.value_or(0) == 0) {
        return std::nullopt;
    }
    const std::string mode = verb == "save" ? "save" : "restore";
    const std::string transfer = verb == "save" ? "write" : "read";
    const std::string model = modelInPath(path, true);
    ForeignRun run = startOf(summary, "checkpoint", "ranks");
    run.workload = model.empty() ? "DLIO checkpoint " + mode : model + (verb == "save" ? "" : "-restore");
    run.governingMetric = transfer + ".throughput";
    run.settings["mode"] = mode;
    run.ops[transfer].bytesPerSecond = *gibibytes * gib;
    if (const std::optional<double> seconds = amountOf(metric[verb + "_checkpoint_duration_mean_seconds"])) {
        run.ops[mode].mean = *seconds * 1e9;
    }
    if (const std::optional<double> size = amountOf(metric["checkpoint_size_GB"]); size > 0) {
        run.settings["size"] = spell(Bytes{wholeOf(*size * gib)});
    }
    if (verb == "load" && amountOf(metric["save_checkpoint_io_mean_GB_per_second"]) > 0) {
        run.doubts.emplace_back("The hosts restored what they had just saved, so their memory may have served it.");
    }
    return run;
}

} // namespace

std::string modelInPath(const std::filesystem::path& path, bool isCheckpoint)
{
    const auto models = isCheckpoint ? std::span<const MlperfModel>(checkpointModels) : trainingModels;
    std::string found;
    for (const std::filesystem::path& each : path) {
        const std::string part = replaceAll(lowerCase(each.string()), "_", "-");
        const auto isNamed = [&](const MlperfModel& model) { return mentions(part, model.mark); };
        if (std::ranges::count_if(models, isNamed) != 1) {
            continue;
        }
        found = std::ranges::find_if(models, isNamed)->name;
        // Elsewhere in a path, it may be a GPU that the system is sold for.
        for (const std::string_view gpu : split("v100,a100,h100,b200,mi355", ',')) {
            found += !isCheckpoint && mentions(part, gpu) ? fmt::format("-{}", gpu) : "";
        }
    }
    return found;
}

std::vector<ForeignRun> runsOfSummary(const JsonValue& summary, const std::filesystem::path& path)
{
    const JsonValue& metric = summary["metric"];
    // Training also gives figures for checkpoints, of a few kilobytes.
    if (metric["train_au_mean_percentage"].number() || metric["train_io_mean_MB_per_second"].number()) {
        return {trainingOf(summary, path)};
    }
    std::vector<ForeignRun> runs;
    for (const char* verb : {"save", "load"}) {
        if (std::optional<ForeignRun> run = checkpointOf(summary, path, verb)) {
            runs.push_back(std::move(*run));
        }
    }
    return runs;
}

} // namespace fg::tools

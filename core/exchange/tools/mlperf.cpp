#include "core/exchange/tools/mlperf.h"

#include "core/exchange/importer.h"
#include "core/exchange/json_documents.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/lists.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace tools {
namespace {

/// The start of the first object that opens a line, without blanks.
std::string openingOf(const SourceFile& file)
{
    const std::string_view head = headOf(file);
    std::string opening;
    forEachLine(head, [&](std::string_view line, std::size_t) {
        if (opening.empty() && line.starts_with('{')) {
            opening = head.substr(static_cast<std::size_t>(line.begin() - head.begin()), 400);
        }
    });
    std::erase_if(opening, [](char letter) { return letter == ' ' || letter == '\t' || letter == '\n'; });
    return opening;
}

bool holdsEpochs(std::string_view opening)
{
    return opening.starts_with(R"({"1":{"start":")") || opening.starts_with(R"({"1":{"block1":{")");
}

bool recognisesMlperf(const SourceFile& file)
{
    const std::string opening = openingOf(file);
    if (opening.empty()) {
        return false;
    }
    const bool startsSo = opening.starts_with(R"({"start":)") || opening.starts_with(R"({"num_accelerators":)");
    const bool hasFigures = has(file.text, "\"train_au_mean_percentage\":") || has(file.text, "_checkpoint_io_mean_GB");
    return holdsEpochs(opening) || (startsSo && has(opening, "\"num_accelerators\":")) ||
           (hasFigures && has(file.text, "\"num_accelerators\":") && has(file.text, "\"metric\":"));
}

/// Of one per_epoch_stats.json.
struct EpochTimes {
    std::size_t source = 0;
    std::filesystem::path folder;
    /// Each rank may write one, and the first rank's stands for all.
    bool isOfFirstRank = false;
    std::optional<double> start;
    std::vector<double> epochs;
    std::vector<double> saves;
    std::vector<double> restores;
};

EpochTimes timesOf(const JsonValue& root, const SourceFile& file, std::size_t source)
{
    const std::string name = file.path.filename().string();
    EpochTimes times{.source = source,
                     .folder = file.path.parent_path(),
                     .isOfFirstRank = name.starts_with("0_") || name.find_first_not_of("0123456789") == 0,
                     .start = instantOf(root["1"]["start"].text(), false)};
    const auto add = [](std::vector<double>& list, const JsonValue& part) {
        if (const std::optional<double> seconds = part["duration"].number(); seconds >= 0) {
            list.push_back(*seconds);
        }
    };
    for (const JsonValue& epoch : root.items()) {
        add(times.epochs, epoch);
        for (const JsonValue& part : epoch.items()) {
            if (has(part.key, "ckpt")) {
                add(part.key.starts_with("load") ? times.restores : times.saves, part);
            }
        }
    }
    return times;
}

void addTimes(ForeignRun& run, const EpochTimes& times)
{
    const auto add = [&](const char* label, const std::vector<double>& list) {
        std::vector<std::string> texts(list.size());
        std::ranges::transform(list, texts.begin(), [](double each) { return fmt::format("{:.2f} s", each); });
        if (!texts.empty()) {
            run.details.emplace_back(label, join(texts, ", "));
        }
    };
    add("Epochs", times.epochs);
    add("Saves", times.saves);
    add("Restores", times.restores);
    run.sources.push_back(times.source);
}

/// Times belong to the summary in their folder within whose run they begin, so files that were renamed still pair.
const EpochTimes* timesFor(const JsonValue& summary, const SourceFile& file, const std::vector<EpochTimes>& all)
{
    const std::optional<double> start = instantOf(summary["start"].text(), false);
    const std::optional<double> end = instantOf(summary["end"].text(), false);
    const std::filesystem::path folder = file.path.parent_path();
    const EpochTimes* best = nullptr;
    for (const EpochTimes& times : all) {
        if (start && times.start >= start && times.start <= end && times.folder == folder &&
            (best == nullptr || (times.isOfFirstRank && !best->isOfFirstRank))) {
            best = &times;
        }
    }
    return best;
}

/// Without its summary, all that is known of a run is how long it took.
ForeignRun runOfTimes(const EpochTimes& times, const SourceFile& file)
{
    const bool isCheckpoint = times.epochs.empty();
    ForeignRun run{.workload = modelInPath(file.path, isCheckpoint),
                   .kind = isCheckpoint ? "checkpoint" : "training",
                   .governingMetric = isCheckpoint ? "write.throughput" : "gpu.stall"};
    run.workload = run.workload.empty() ? "DLIO " + run.kind : run.workload;
    for (const double seconds : times.epochs) {
        run.seconds = run.seconds.value_or(0) + seconds;
    }
    run.doubts.emplace_back("It has only times. Its throughput and utilisation are in the summary.json of its folder.");
    addTimes(run, times);
    return run;
}

/// Submissions carry DLIO's source, whose tests have a result of their own.
bool isFixture(const SourceFile& file)
{
    return has("/" + file.path.generic_string(), "/tests/test_data/");
}

class MlperfTree {
public:
    explicit MlperfTree(std::span<const SourceFile> files) : files_(files)
    {
        const bool onlyFixtures = std::ranges::all_of(files, isFixture);
        for (std::size_t source = 0; source < files.size(); ++source) {
            if (isFixture(files[source]) && !onlyFixtures) {
                leaveOut(source, "belongs to DLIO's own tests");
            } else {
                take(source);
            }
        }
    }

    ForeignResults read()
    {
        std::set<std::string_view> seen;
        for (const auto& [source, summary] : summaries_) {
            if (seen.insert(summary.text).second) {
                addRuns(source, summary.root);
            } else {
                leaveOut(source, "repeats another summary");
            }
        }
        addLoneTimes();
        if (results_.runs.empty()) {
            files_.front().refuse(0, "it has no figures of training or of checkpoints, as when DLIO only made its "
                                     "data. Import the summary.json of a run.");
        }
        return results_;
    }

private:
    void leaveOut(std::size_t source, std::string_view why)
    {
        results_.notes.push_back(fmt::format("{} {}, and is left out.", printable(files_[source].path.string()), why));
    }

    void take(std::size_t source)
    {
        const SourceFile& file = files_[source];
        const bool isEpochs = holdsEpochs(openingOf(file));
        for (JsonDocument& document : readJsonDocuments(file)) {
            if (isEpochs && document.root["1"]) {
                times_.push_back(timesOf(document.root, file, source));
            } else {
                requireRoom(file, summaries_.size());
                summaries_.emplace_back(source, std::move(document));
            }
        }
    }

    void addRuns(std::size_t source, const JsonValue& summary)
    {
        std::vector<ForeignRun> runs = runsOfSummary(summary, files_[source].path);
        if (runs.empty()) {
            leaveOut(source, "has no figures of training or of checkpoints");
        }
        const EpochTimes* times = timesFor(summary, files_[source], times_);
        for (ForeignRun& run : runs) {
            run.sources = {source};
            if (times != nullptr) {
                addTimes(run, *times);
                used_.insert(times);
            }
            results_.runs.push_back(std::move(run));
        }
    }

    void addLoneTimes()
    {
        const bool hasFirst = std::ranges::any_of(times_, &EpochTimes::isOfFirstRank);
        for (const EpochTimes& times : times_) {
            const bool hasTimes = !times.epochs.empty() || !times.saves.empty() || !times.restores.empty();
            if (summaries_.empty() && hasTimes && (hasFirst ? times.isOfFirstRank : used_.empty())) {
                results_.runs.push_back(runOfTimes(times, files_[times.source]));
                used_.insert(&times);
            }
        }
        if (used_.size() < times_.size()) {
            results_.notes.push_back(
                fmt::format("Left out, as of another rank or without a summary.json: {} of epochs.",
                            plural(times_.size() - used_.size(), "file")));
        }
    }

    std::span<const SourceFile> files_;
    std::vector<std::pair<std::size_t, JsonDocument>> summaries_;
    std::vector<EpochTimes> times_;
    std::set<const EpochTimes*> used_;
    ForeignResults results_{.tool = "MLPerf Storage (DLIO)"};
};

ForeignResults readMlperf(std::span<const SourceFile> files)
{
    return MlperfTree(files).read();
}

} // namespace
} // namespace tools

Importer mlperfImporter()
{
    return {"MLPerf Storage", tools::recognisesMlperf, tools::readMlperf};
}

} // namespace fg

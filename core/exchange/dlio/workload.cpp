#include "core/exchange/dlio/workload.h"

#include "core/exchange/dlio/keys.h"
#include "core/exchange/fio/job_values.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

/// DLIO takes the number of accelerators from its command line, so this is our default.
constexpr double gpus = 8;

std::uint64_t whole(double value)
{
    return static_cast<std::uint64_t>(std::llround(std::min<double>(value, beyondAnySetting)));
}

std::string timeText(double seconds)
{
    return spell(Duration(std::chrono::microseconds(whole(seconds * 1e6))));
}

double bytesOfType(std::string_view type, double byDefault)
{
    const std::size_t digits = type.find_first_of("0123456789");
    return digits == std::string_view::npos ? byDefault : fioDecimal(type.substr(digits)).value_or(8 * byDefault) / 8;
}

/// The weights, and three times as many values of the optimizer's. None unless the model is described that far.
std::optional<double> transformerBytes(DlioKeys& keys)
{
    if (keys.firstOf({"model.transformer.hidden_size"}).empty()) {
        return std::nullopt;
    }
    const auto part = [&](const char* name, double byDefault) {
        return keys.number(std::string("model.transformer.") + name).value_or(byDefault);
    };
    const double hidden = part("hidden_size", 2048);
    const double keyWidth =
        std::floor(hidden / std::max(1.0, part("num_attention_heads", 32))) * part("num_kv_heads", 8);
    const double attention = hidden * 2 * (hidden + keyWidth);
    const double layer = attention + (3 * hidden * part("ffn_hidden_size", 8192)) + (2 * hidden);
    const double parameters =
        (keys.number("model.num_layers").value_or(0) * layer) + (2 * hidden * part("vocab_size", 32000)) + hidden;
    return parameters * (bytesOfType(keys.text("model.model_datatype").value_or(""), 2) +
                         (3 * bytesOfType(keys.text("model.optimizer_datatype").value_or(""), 4)));
}

class DlioConverter {
public:
    explicit DlioConverter(const SourceFile& source) : source_(&source), keys_(source) {}

    Conversion convert()
    {
        const std::string model(trim(printable(keys_.text(keys_.firstOf({"model.name", "model"})).value_or(""), 45)));
        workload_.name = model.empty() ? "DLIO" : replaceAll(model, "\n", " ");
        const bool trains = keys_.flag("workflow.train", true);
        const bool saves = keys_.flag("workflow.checkpoint", false);
        bool restores = false;
        // A file that only generates data still describes the training on it.
        if (trains || !saves) {
            readTraining(saves);
        } else {
            restores = readCheckpoint();
        }
        settle();
        passOverRest(saves);
        workload_.leftOut = keys_.leftOut();
        Conversion conversion{.from = "a DLIO workload", .workloads = {workload_}};
        if (restores) {
            conversion.workloads.push_back({workload_.name + " restore", workload_.kind, workload_.settings});
            conversion.workloads.back().settings["mode"] = "restore";
        }
        conversion.notes.emplace_back("feedgauge has a loader and files of its own, so its result is no DLIO or MLPerf "
                                      "result.");
        return conversion;
    }

private:
    void set(const std::string& key, std::string value, std::string_view origin)
    {
        workload_.settings[key] = std::move(value);
        origins_[key] = origin;
    }

    /// Gives the value, or DLIO's default.
    double carry(const std::string& key, std::string_view origin, double byDefault)
    {
        const double value = std::max(1.0, keys_.number(origin).value_or(byDefault));
        set(key, std::to_string(whole(value)), origin);
        return static_cast<double>(whole(value));
    }

    double readSampleSize()
    {
        const std::string_view origin = keys_.firstOf({"dataset.record_length_bytes", "dataset.record_length"});
        double size = keys_.number(origin).value_or(64 * kib);
        if (const std::string dims = keys_.text("dataset.record_dims").value_or(""); dims.size() > 2) {
            size = bytesOfType(keys_.text("dataset.record_element_type").value_or(""), 1);
            for (const std::string_view each : split(std::string_view(dims).substr(1, dims.size() - 2), ',')) {
                size = std::min<double>(size * fioDecimal(each).value_or(1), beyondAnySetting);
            }
        } else if (origin.empty()) {
            workload_.notes.emplace_back("The file gives no size for a sample, so this is DLIO's default.");
        }
        if (size < 512) {
            keys_.leave(origin, "a sample has at least 512 bytes");
        }
        const Bytes sample{whole(std::max(size, 512.0))};
        set("sample_size", spell(sample), origin);
        const std::string_view spread =
            keys_.firstOf({"dataset.record_length_bytes_stdev", "dataset.record_length_stdev"});
        if (const double deviation = keys_.number(spread).value_or(0); deviation > 0) {
            set("sample_deviation", spell(Bytes{whole(deviation)}), spread);
        }
        return static_cast<double>(sample.count);
    }

    void readReaders()
    {
        const double readers = carry("readers", "reader.read_threads", 1);
        if (const double batches = keys_.number("reader.prefetch_size").value_or(0); batches > 0) {
            // DLIO's is for all of an accelerator's readers, and ours for each.
            set("prefetch", std::to_string(whole(std::ceil(batches / readers))), "reader.prefetch_size");
        }
        if (const double size = keys_.number("reader.transfer_size").value_or(0); size > 0) {
            set("read_size", spell(Bytes{whole(size)}), "reader.transfer_size");
        }
        const bool direct = keys_.flag("reader.odirect", false);
        set("cache", direct ? "direct" : "cold", "reader.odirect");
        if (!direct) {
            workload_.notes.emplace_back(
                "DLIO reads through the page cache, which serves a dataset that fits in it. "
                "Raise dataset_size to five times a node's memory, or set cache = \"direct\".");
        }
    }

    void readTraining(bool saves)
    {
        workload_.kind = "training";
        workload_.settings["gpus"] = std::to_string(whole(gpus));
        const double sample = readSampleSize();
        const double perFile = carry("samples_per_file", "dataset.num_samples_per_file", 1);
        const double batch = carry("batch_size", "reader.batch_size", 1);
        const double files = std::floor(keys_.number("dataset.num_files_train").value_or(8));
        const double least = std::ceil(gpus * batch / perFile);
        set("dataset_size", spell(Bytes{whole(std::max(files, least) * perFile * sample)}), "dataset.num_files_train");
        if (files < least) {
            keys_.leave("dataset.num_files_train", fmt::format("a batch for each GPU takes {:.0f} files", least));
        }
        workload_.notes.emplace_back(
            "DLIO takes the number of GPUs from its command line, so set gpus to a node's. Its "
            "dataset is the whole job's, and here every node has that much.");
        const std::string_view origin = keys_.firstOf({"train.computation_time", "train.computation_time.mean"});
        const double given = keys_.number(origin).value_or(0);
        const double step = std::max(given, 100e-6);
        set("step_time", timeText(step), origin);
        if (given < step) {
            workload_.notes.emplace_back(
                "The file gives the GPUs next to no time to compute, so step_time is the least "
                "that there can be. Set it to your model's.");
        }
        readReaders();
        if (saves) {
            readSaves(step, std::floor(std::max(files, least) * perFile / (gpus * batch)));
        }
    }

    std::optional<Bytes> checkpointSize()
    {
        const std::optional<double> derived = transformerBytes(keys_);
        const std::optional<double> size =
            derived
                ? derived
                : keys_.number(keys_.firstOf({"model.model_size_bytes", "model.model_size", "checkpoint.model_size"}));
        if (!keys_.firstOf({"model.layer_parameters", "checkpoint.layer_parameters"}).empty() || !size) {
            workload_.notes.emplace_back(
                "The file does not say how large the whole job's checkpoint is. Set its size to "
                "what DLIO reports.");
            return std::nullopt;
        }
        keys_.leaveRest("model.parallelism.", "a checkpoint is split evenly over all ranks", true);
        return Bytes{whole(std::max<double>(*size, 4 * kib))};
    }

    void readSaves(double step, double stepsInEpoch)
    {
        const std::optional<Bytes> size = checkpointSize();
        if (!size) {
            return;
        }
        const std::optional<double> steps = keys_.number("checkpoint.steps_between_checkpoints");
        const double between =
            steps ? *steps : keys_.number("checkpoint.epochs_between_checkpoints").value_or(1) * stepsInEpoch;
        const double every = std::clamp(between * step, 0.1, 24 * 3600.0);
        set("checkpoint.size", spell(*size), "workflow.checkpoint");
        set("checkpoint.every", timeText(every), "workflow.checkpoint");
        set("duration", timeText(std::max(30.0, std::ceil(2 * every))), "workflow.checkpoint");
        workload_.notes.push_back(fmt::format("checkpoint.every is the time of {:.0f} steps without stall{}.", between,
                                              steps ? "" : ", from the epochs of one node"));
    }

    /// Gives whether they are read back too.
    bool readCheckpoint()
    {
        workload_.kind = "checkpoint";
        workload_.settings = {{"ranks", "8"}, {"workers", "8"}, {"cache", "cold"}};
        if (const std::optional<Bytes> size = checkpointSize()) {
            set("size", spell(*size), "workflow.checkpoint");
        }
        workload_.notes.emplace_back(
            "DLIO takes the number of ranks from its command line. Set job_ranks to it, or else "
            "the nodes of each run move the whole checkpoint.");
        const bool restores = keys_.number("checkpoint.num_checkpoints_read").value_or(0) > 0;
        for (const char* key : {"checkpoint.num_checkpoints_write", "checkpoint.num_checkpoints_read",
                                "checkpoint.time_between_checkpoints"}) {
            keys_.leave(key, "a run has one checkpoint, and the plan's repeats give more");
        }
        for (const char* prefix : {"dataset.", "reader.", "train."}) {
            keys_.leaveRest(prefix, "the file does not train", false);
        }
        return restores;
    }

    /// Drops what the kind refuses, as long as it is not what the load rests on.
    void settle()
    {
        while (true) {
            try {
                const WorkloadSettings accepted(workload_.kind, workload_.settings);
                return;
            } catch (const SettingError& error) {
                const std::string key = error.key();
                if (key != "sample_deviation" && key != "read_size" && key != "prefetch") {
                    source_->refuse(0, fmt::format("a workload cannot stand for it, because of {}. {}",
                                                   origins_[key].empty() ? key : origins_[key], error.what()));
                }
                keys_.leave(origins_[key],
                            fmt::format("a workload cannot have {} = {} here", key, workload_.settings[key]));
                workload_.settings.erase(key);
            }
        }
    }

    void passOverRest(bool saves)
    {
        if (!saves) {
            keys_.leaveRest("checkpoint.", "workflow.checkpoint is off", false);
            keys_.leaveRest("model.", "it matters only for checkpoints, and workflow.checkpoint is off", false);
        } else if (!keys_.flag("checkpoint.fsync", true)) {
            keys_.leave("checkpoint.fsync", "a checkpoint is always made durable");
        }
        if (keys_.flag("workflow.evaluation", false)) {
            keys_.leave("workflow.evaluation", "there is no evaluation between epochs");
        }
        for (const char* key : {"dataset.data_folder", "checkpoint.checkpoint_folder", "storage.storage_root"}) {
            keys_.leave(key, "a workload uses files of its own, under each candidate's path", false);
        }
        for (const char* key : {"train.epochs", "train.total_training_steps"}) {
            keys_.leaveRest(key, "a workload lasts for its duration", true);
        }
        for (const char* key : {"framework", "dataset.format", "reader.data_loader"}) {
            keys_.leaveRest(key, "the loader reads samples as PyTorch's does, and decodes nothing", true);
        }
        for (const char* key : {"reader.file_shuffle", "reader.sample_shuffle", "reader.shuffle_size"}) {
            keys_.leaveRest(key, "files are always shuffled, and the samples of one are read in order", true);
        }
        for (const char* prefix :
             {"workflow.", "metric.", "output.", "profiling.", "hydra.", "defaults", "model.type"}) {
            keys_.leaveRest(prefix, "it only sets how DLIO runs and reports", false);
        }
    }

    const SourceFile* source_;
    DlioKeys keys_;
    ConvertedWorkload workload_;
    /// The key that gave each setting.
    std::map<std::string, std::string> origins_;
};

} // namespace

bool isDlioWorkload(const SourceFile& source)
{
    constexpr auto sections =
        std::to_array<std::string_view>({"workflow:", "dataset:", "reader:", "train:", "checkpoint:"});
    constexpr auto keys = std::to_array<std::string_view>({"record_length", "num_files_train:", "computation_time:",
                                                           "generate_data:", "checkpoint_folder:", "read_threads:"});
    const std::string lower = lowerCase(source.text);
    const std::vector<std::string_view> lines = split(lower, '\n');
    const auto startsALine = [&](std::string_view word) {
        return std::ranges::any_of(lines, [&](std::string_view line) { return trim(line).starts_with(word); });
    };
    return std::ranges::any_of(sections, startsALine) &&
           std::ranges::any_of(keys, [&](std::string_view key) { return lower.find(key) != std::string::npos; });
}

Conversion convertDlioWorkload(const SourceFile& source)
{
    return DlioConverter(source).convert();
}

} // namespace fg

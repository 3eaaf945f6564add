#include "core/exchange/fio/job_settings.h"

#include "core/exchange/fio/job_reading.h"
#include "core/exchange/fio/job_shape.h"
#include "core/measure/text.h"

#include <algorithm>

// Several settings give the same options: the engine "auto" and the one that it took, or one worker of depth 8 and
// eight of depth 1 on a pool of threads. So an exported job's description says which it was: "feedgauge engine=auto
// files=". That is believed only if those settings give the job's options again.
namespace fg {
namespace {

constexpr std::string_view mark = "feedgauge";
constexpr std::string_view mixMark = "in-a-mix";

/// Throws SettingError.
WorkloadSettings withWords(SettingTexts settings, std::span<const std::string_view> words)
{
    for (const std::string_view word : words) {
        const std::size_t equals = word.find('=');
        if (word.ends_with('=')) {
            settings.erase(std::string(word.substr(0, equals)));
        } else if (equals != std::string_view::npos) {
            settings[std::string(word.substr(0, equals))] = word.substr(equals + 1);
        }
    }
    return {"block", settings};
}

/// None if the job's load is not the one that its description stands for.
std::optional<FioJobSettings> asDescribed(const JobOptions& job, FioJobSettings plain,
                                          std::span<const std::string_view> words)
{
    const FioTarget target{.place = job.peek("filename"),
                           .isDevice = !job.has("nrfiles"),
                           .autoEngine = job.peek("ioengine") == "psync" ? "sync" : "io_uring"};
    const WorkloadSettings described = asFioRuns(withWords(plain.settings, words), target);
    const FioJobSettings expected = plainSettingsOf(fioLoadOptions(described, target));
    const auto isLeftToo = [&](const LeftOption& left) {
        return !left.shapesLoad || std::ranges::count(plain.leftOut, left) > 0;
    };
    if (expected.settings != plain.settings || expected.unknown != plain.unknown || expected.notes != plain.notes ||
        !std::ranges::all_of(expected.leftOut, isLeftToo)) {
        return std::nullopt;
    }
    std::erase_if(plain.leftOut, [&](const LeftOption& left) {
        return left.shapesLoad && std::ranges::count(expected.leftOut, left) > 0;
    });
    SettingTexts settings = described.texts();
    std::erase_if(settings, [&](const auto& entry) {
        return !described.isSet(entry.first) && (!plain.settings.contains(entry.first) || entry.first == "engine");
    });
    if (const std::optional<Bytes> resized = resizedDataset(described, jobShapeOf(described, target))) {
        plain.leftOut.push_back({"size=" + std::to_string(resized->count), "it is not that of the workload's dataset"});
    }
    return FioJobSettings{.settings = std::move(settings), .leftOut = std::move(plain.leftOut), .jobs = plain.jobs};
}

} // namespace

std::vector<std::string> FioJobSettings::otherOptions() const
{
    std::vector<std::string> options;
    for (const LeftOption& left : leftOut) {
        if (left.shapesLoad) {
            options.push_back(left.option);
        }
    }
    return options;
}

FioJobSettings blockSettingsOf(std::span<const FioOption> options)
{
    FioJobSettings plain = plainSettingsOf(options);
    const JobOptions job(options);
    const std::string description = job.peek("description");
    const std::vector<std::string_view> words = split(description, ' ');
    if (words.empty() || words.front() != mark || !plain.obstacle.empty()) {
        return plain;
    }
    std::optional<FioJobSettings> described;
    try {
        described = asDescribed(job, plain, words);
    } catch (const SettingError&) {
        described.reset();
    }
    if (!described) {
        plain.notes.emplace_back("This job was exported from feedgauge, and its load has been changed since.");
    }
    FioJobSettings result = described.value_or(plain);
    if (std::ranges::count(words, mixMark) > 0) {
        result.leftOut.push_back({std::string(mixMark), "it runs beside the other jobs of a mix"});
    }
    return result;
}

std::vector<FioOption> fioJobOptions(const WorkloadSettings& block, const FioTarget& target, bool inMix)
{
    const WorkloadSettings runs = asFioRuns(block, target);
    std::vector<FioOption> options = fioLoadOptions(runs, target);
    SettingTexts wanted = runs.texts();
    SettingTexts plain = WorkloadSettings("block", plainSettingsOf(options).settings).texts();
    // Only what differs, since fio's server cuts an option off at 127 bytes.
    std::string description(mark);
    description += inMix ? " " + std::string(mixMark) : "";
    for (const Setting& setting : runs.kind().settings) {
        const std::string key(setting.name);
        if (wanted[key] != plain[key]) {
            description.append(" ").append(key).append("=").append(replaceAll(wanted[key], " ", ""));
        }
    }
    options.insert(options.begin(), {"description", description});
    options.insert(options.end(), {{"group_reporting", ""}, {"lat_percentiles", "1"}});
    return options;
}

} // namespace fg

#include "core/settings/trace.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/settings/kinds.h"
#include "core/settings/open_files.h"
#include "core/settings/script.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace fg {
namespace {

struct NamedFact {
    std::string_view name;
    std::uint64_t TraceFacts::* value;
};

/// Fingerprints rest on these names and their order.
constexpr auto namedFacts = std::to_array<NamedFact>({
    {"ranks=", &TraceFacts::ranks},
    {"files=", &TraceFacts::files},
    {"reads=", &TraceFacts::reads},
    {"writes=", &TraceFacts::writes},
    {"read_bytes=", &TraceFacts::readBytes},
    {"write_bytes=", &TraceFacts::writeBytes},
    {"unaligned=", &TraceFacts::unaligned},
    {"microseconds=", &TraceFacts::microseconds},
    {"strands=", &TraceFacts::strands},
    {"largest_request=", &TraceFacts::largestRequest},
    {"dataset_files=", &TraceFacts::datasetFiles},
    {"dataset_file_size=", &TraceFacts::datasetFileSize},
    {"new_files=", &TraceFacts::newFiles},
    {"new_bytes=", &TraceFacts::newBytes},
});
constexpr std::string_view contentName = "content=";

std::optional<std::string> canonicalFile(std::string_view text)
{
    return text == "none" ? std::nullopt : std::optional<std::string>(text);
}

void check(const WorkloadSettings& settings)
{
    const bool loops = settings.isOn("loop");
    const bool isRecorded = settings.choice("timing") == "recorded";
    requireEffect(settings, "speed", isRecorded, "timing = \"recorded\"");
    requireEffect(settings, "warmup", loops, "loop = true");
    requireEffect(settings, "until_steady", loops, "loop = true");
    requireEffect(settings, "duration", loops || settings.time("duration") == durationOfOnePass(settings),
                  "loop = true");
    if (const TraceFacts facts = traceFactsOf(settings); isRecorded && facts.ranks > 0 && facts.microseconds == 0) {
        throw SettingError("timing", "timing: this trace has no times. Leave timing out, and it is replayed as fast as "
                                     "possible.");
    }
}

DatasetShape dataset(const WorkloadSettings& settings)
{
    const TraceFacts facts = traceFactsOf(settings);
    return {.files = facts.datasetFiles, .fileSize = Bytes{facts.datasetFileSize}};
}

Footprint footprint(const WorkloadSettings& settings, std::uint64_t /*nodes*/)
{
    const TraceFacts facts = traceFactsOf(settings);
    return {.ownFolders = static_cast<std::uint32_t>(ceilDivide(facts.newFiles, newFilesPerFolder)),
            .bytes = Bytes{facts.newBytes},
            .files = facts.newFiles};
}

/// At the recorded times, throughput is the trace's own.
std::string governingMetric(const WorkloadSettings& settings)
{
    const TraceFacts facts = traceFactsOf(settings);
    if (settings.choice("timing") == "recorded") {
        return facts.writes > facts.reads ? "write.p99" : "read.p99";
    }
    return facts.writeBytes > facts.readBytes ? "write.throughput" : "read.throughput";
}

SettingTexts flatOut(const WorkloadSettings& settings)
{
    const TraceFacts facts = traceFactsOf(settings);
    const std::uint64_t requests = std::max<std::uint64_t>(facts.reads + facts.writes, 1);
    const std::uint64_t size = roundUp((facts.readBytes + facts.writeBytes) / requests, 4 * kib);
    const std::uint64_t strands = std::max<std::uint64_t>(facts.strands, 1);
    const std::uint64_t workers = std::min(settings.count("workers"), strands);
    return {{"pattern", "sequential"},
            {"read_percent", std::to_string(100 - (100 * facts.writes / requests))},
            {"block_size", std::to_string(std::clamp(size, directStepUnit, largestStep))},
            {"queue_depth",
             std::to_string(std::min<std::uint64_t>(strands / workers * settings.count("rank_depth"), 4096))},
            {"workers", std::to_string(workers)},
            {"dataset_size", "1TiB"}};
}

/// A trace is as long as it is, unless it loops.
std::vector<Setting> forOnePass(std::vector<Setting> settings)
{
    Setting& warmup = *std::ranges::find(settings, "warmup", &Setting::name);
    warmup.byDefault = "0s";
    warmup.help = "With `loop`: load before the measurement; it is stored but not counted.";
    std::ranges::find(settings, "duration", &Setting::name)->help = "With `loop`: the measured time.";
    std::ranges::find(settings, "shrink", &Setting::name)->help = "A trace has nothing to divide.";
    return settings;
}

} // namespace

std::string TraceFacts::text() const
{
    std::string text = std::string(contentName) + content;
    for (const auto& [name, value] : namedFacts) {
        if (this->*value != 0) {
            text += fmt::format(" {}{}", name, this->*value);
        }
    }
    return text;
}

TraceFacts traceFactsOf(const WorkloadSettings& trace)
{
    TraceFacts facts;
    for (const std::string_view word : split(trace.notation("file"), ' ')) {
        if (word.starts_with(contentName)) {
            facts.content = word.substr(contentName.size());
        }
        for (const auto& [name, value] : namedFacts) {
            if (word.starts_with(name)) {
                std::from_chars(word.data() + name.size(), word.data() + word.size(), facts.*value);
            }
        }
    }
    return facts;
}

Duration durationOfOnePass(const WorkloadSettings& trace)
{
    const std::uint64_t recorded = trace.choice("timing") == "recorded" ? traceFactsOf(trace).microseconds : 0;
    // The speed is in thousandths.
    const std::uint64_t milliseconds = ceilDivide(recorded, trace.count("speed"));
    return std::chrono::milliseconds(std::clamp<std::uint64_t>(milliseconds, 100, longestTrace / 1ms));
}

std::string describe(const TraceFacts& facts)
{
    std::vector<std::string> moved;
    if (facts.reads > 0) {
        moved.push_back(fmt::format("{} ({})", plural(facts.reads, "read"), format(Bytes{facts.readBytes})));
    }
    if (facts.writes > 0) {
        moved.push_back(fmt::format("{} ({})", plural(facts.writes, "write"), format(Bytes{facts.writeBytes})));
    }
    const Duration span = std::chrono::microseconds(facts.microseconds);
    return fmt::format("{}, with {} in {}, {}", plural(facts.ranks, "rank"), join(moved, " and "),
                       plural(facts.files, "file"), span > 0ns ? "over " + format(span) : "without times");
}

std::string wideningIn(const WorkloadSettings& trace)
{
    const TraceFacts facts = traceFactsOf(trace);
    if (facts.unaligned == 0) {
        return {};
    }
    if (trace.choice("cache") != "direct") {
        return facts.reads > 0 && facts.writes > 0
                   ? "Reads are checked by sector, so any write to a file that is also read is widened to multiples of "
                     "512 bytes, and counted at that size."
                   : "";
    }
    return fmt::format("O_DIRECT takes only whole blocks, so {} of the trace's {} {} widened to multiples of 4 KiB, "
                       "and counted at that size.",
                       facts.unaligned, plural(facts.reads + facts.writes, "request"),
                       facts.unaligned == 1 ? "is" : "are");
}

WorkloadKind traceKind()
{
    using enum SettingType;
    return {
        .name = "trace",
        .help = "The requests that a real job made, from Darshan DXT text or a fio iolog, replayed on files of the "
                "agent's own.",
        .settings = forOnePass(withCommonSettings({
            {.name = "file",
             .type = Choice,
             .byDefault = "none",
             .help = "The [trace](trace.md), which must be given. Runs match by its content, whatever it is called.",
             .choices = {"none"},
             .notation = {"a path on this machine, from the plan's folder", canonicalFile}},
            {.name = "timing",
             .type = Choice,
             .byDefault = "recorded",
             .help = "Send each request at its time in the trace, and time it from then; or as fast as possible, which "
                     "is the default for a trace without times.",
             .choices = {"recorded", "fastest"}},
            {"speed", Decimal, "1", "0.001", "1000", "Divides the recorded times: 2 is twice as fast."},
            {.name = "loop",
             .type = Choice,
             .byDefault = "false",
             .help = "Replay it again and again for `duration`. Otherwise a run is one pass.",
             .choices = {"false", "true"}},
            {"rank_depth", Count, "1", "1", "1024",
             "Requests that each rank may have in flight. For an iolog, give its job's `iodepth`."},
            {"workers", Count, "1", "1", "256", "Threads per node. They share out its ranks."},
        })),
        .check = check,
        .dataset = dataset,
        .governingMetric = governingMetric,
        .flatOut = flatOut,
        .footprint = footprint,
        .outlastsDuration = replaysOnce,
    };
}

} // namespace fg

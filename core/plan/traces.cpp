#include "core/plan/traces.h"

#include "core/measure/text.h"
#include "core/plan/trace_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace fg {
namespace {

/// A smaller one is read in no time, and may be changed twice within one tick of a file's clock.
constexpr std::uintmax_t worthKeeping = mib;
constexpr std::size_t mostKept = 4;

struct Kept {
    std::uintmax_t size = 0;
    std::filesystem::file_time_type changed;
    std::shared_ptr<const PlannedTrace> trace;
};

/// Once for each sweep, and not again for a mix or a scenario.
template <class Sentences>
std::vector<std::string> linesFor(const Plan& plan, Sentences sentencesOf)
{
    std::vector<std::string> lines;
    std::vector<std::pair<std::filesystem::path, std::string>> said;
    for (const NamedWorkload& workload : plan.workloads) {
        for (const NamedWorkload& stream : workload.streams()) {
            for (const std::string& sentence : stream.trace ? sentencesOf(stream) : std::vector<std::string>()) {
                if (std::ranges::count(said, std::pair(stream.trace->file, sentence)) == 0) {
                    said.emplace_back(stream.trace->file, sentence);
                    lines.push_back(
                        fmt::format("{}: {}", stream.sweepName.empty() ? stream.name : stream.sweepName, sentence));
                }
            }
        }
    }
    return lines;
}

} // namespace

const TraceFacts& PlannedTrace::factsOn(std::size_t nodes) const
{
    const std::size_t parts = std::clamp<std::size_t>(nodes, 1, content.ranks.size());
    const std::scoped_lock lock(mutex_);
    if (!byNodes_.contains(parts)) {
        byNodes_[parts] = fg::factsOn(content, parts);
    }
    return byNodes_.at(parts);
}

std::shared_ptr<const PlannedTrace> loadTrace(const std::filesystem::path& file, std::stop_token stop,
                                              std::function<void(double)> progress)
{
    static std::mutex mutex;
    static std::deque<Kept> kept;
    std::error_code unknown;
    Kept now{file_size(file, unknown), last_write_time(file, unknown)};
    {
        const std::scoped_lock lock(mutex);
        const auto earlier = std::ranges::find(kept, file, [](const Kept& each) { return each.trace->file; });
        if (earlier != kept.end()) {
            if (earlier->size == now.size && earlier->changed == now.changed) {
                return earlier->trace;
            }
            kept.erase(earlier);
        }
    }
    now.trace = std::make_shared<PlannedTrace>(file, readIoTrace(file, std::move(stop), std::move(progress)));
    if (now.size >= worthKeeping) {
        const std::scoped_lock lock(mutex);
        kept.push_front(now);
        kept.resize(std::min(kept.size(), mostKept));
    }
    return now.trace;
}

WorkloadSettings settingsOn(const NamedWorkload& stream, std::size_t nodes)
{
    if (!stream.trace) {
        return stream.settings;
    }
    SettingTexts texts = stream.settings.texts();
    texts["file"] = stream.trace->factsOn(nodes).text();
    return {stream.settings.kind().name, texts};
}

DatasetShape datasetOn(const NamedWorkload& stream, std::size_t nodes)
{
    return stream.trace ? settingsOn(stream, nodes).dataset() : stream.settings.dataset();
}

Footprint footprintOn(const NamedWorkload& stream, std::size_t nodes)
{
    return stream.trace ? settingsOn(stream, nodes).footprint(nodes) : stream.settings.footprint(nodes);
}

std::vector<std::string> traceWarnings(const Plan& plan)
{
    return linesFor(plan, [](const NamedWorkload& stream) {
        std::vector<std::string> sentences = stream.trace->content.notes;
        if (const std::string widening = wideningIn(stream.settings); !widening.empty()) {
            const bool direct = stream.settings.choice("cache") == "direct";
            sentences.push_back(widening +
                                (direct ? " With cache = \"cold\" they go through the page cache instead." : ""));
        }
        return sentences;
    });
}

std::vector<std::string> traceSummaries(const Plan& plan)
{
    return linesFor(plan, [](const NamedWorkload& stream) {
        const IoTrace& trace = stream.trace->content;
        return std::vector{fmt::format("{} ({}, digest {}) has {}.", printable(stream.trace->file.filename().string()),
                                       trace.format, trace.facts.shortDigest(), describe(trace.facts))};
    });
}

} // namespace fg

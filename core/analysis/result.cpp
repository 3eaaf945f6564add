#include "core/analysis/result.h"

#include "core/analysis/bucket_traffic.h"
#include "core/record/imported.h"
#include "core/record/job_facts.h"

#include <fmt/core.h>

#include <charconv>

namespace fg {

std::optional<double> cachedPercent(const Run& run)
{
    double sum = 0;
    double count = 0;
    for (const RunNode& node : run.nodes) {
        if (const std::optional<double> percent = node.number(fact::cachedPercent)) {
            sum += *percent;
            ++count;
        }
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

std::string cacheNote(const Run& run)
{
    if (isImported(run)) {
        return "feedgauge did not see the imported runs, so their cache state and their data are unchecked.";
    }
    if (isInBucket(run)) {
        return "No cache of the nodes lies before a bucket. The store's own cache cannot be seen from the nodes.";
    }
    if (run.lead().kind == "command") {
        return "The nodes' page cache was left as it was. An appliance's own cache cannot be seen from the nodes.";
    }
    if (run.lead().kind == "metadata") {
        return "The nodes may answer from their own caches of names and attributes. An appliance's own cache cannot be "
               "seen from the nodes.";
    }
    const std::string state = run.lead().setting("cache");
    std::string_view done = "bypassed with O_DIRECT";
    if (state != "direct") {
        done = state == "cold" ? "emptied before each run" : "filled before each run";
    }
    return fmt::format("The nodes' page cache was {}. An appliance's own cache cannot be seen from the nodes.", done);
}

std::size_t countSetting(const Run& run, std::string_view key)
{
    const std::string text = run.lead().setting(key);
    std::size_t count = 0;
    std::from_chars(text.data(), text.data() + text.size(), count);
    return count;
}

std::optional<WorkloadSettings> settingsOf(const Run& run)
{
    // Defaults must not stand in for what a source does not say.
    if (isImported(run) && !importOf(run).settingsAreComplete) {
        return std::nullopt;
    }
    try {
        return WorkloadSettings(run.lead().kind, settingsAsRun(run.lead()));
    } catch (const SettingError&) {
        return std::nullopt;
    }
}

bool usesNullEngine(const Run& run)
{
    return run.lead().setting("engine") == "null";
}

bool flushesAtEnd(const Run& run)
{
    return run.lead().setting("fsync_at_end") == "true";
}

bool isStaged(const Run& run)
{
    return run.lead().setting("staging") == "true";
}

std::optional<std::uint64_t> counterIn(const Interval& interval, std::string_view name)
{
    const auto found = interval.counters.find(name);
    return found == interval.counters.end() ? std::nullopt : std::optional(found->second);
}

double completedIn(const Interval& interval, std::string_view operation)
{
    const auto found = interval.ops.find(operation);
    return found == interval.ops.end() ? 0 : static_cast<double>(found->second.count);
}

double transfersIn(const Interval& interval)
{
    return completedIn(interval, "read") + completedIn(interval, "write");
}

std::size_t gpuCount(const Run& run)
{
    if (isImported(run)) {
        // A checkpoint's ranks are GPUs too, but have no stall.
        const ImportRecord record = importOf(run);
        return record.figures.contains("gpu.stall") ? record.gpus.value_or(0) : 0;
    }
    return countSetting(run, "gpus") * run.nodes.size();
}

} // namespace fg

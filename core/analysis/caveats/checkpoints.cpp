#include "core/analysis/caveats/rules.h"
#include "core/measure/units.h"
#include "core/record/scenario_runs.h"

#include <fmt/core.h>

namespace fg::caveat {
namespace {

/// Null when there were none.
const Tally* checkpointsIn(const Result& result)
{
    const auto found = result.pooled.ops.find(savesCheckpoints(result.run) ? "save" : "restore");
    return found == result.pooled.ops.end() ? nullptr : &found->second;
}

/// A scenario gives its neighbour a duration, and often an `every`, that the plan does not mention.
bool isNeighbour(const Run& run)
{
    return inScenario(run) && run.leadStream > 0;
}

constexpr std::string_view easeNeighbour =
    "In the scenario's `beside`, make checkpoints smaller with `size` or rarer with `every`.";

} // namespace

Message checkpointsBehind(const Result& result)
{
    const Run& run = result.run;
    const bool inTraining = run.lead().kind != "checkpoint";
    const char* key = inTraining ? "checkpoint.every" : "every";
    const std::optional<WorkloadSettings> settings = settingsOf(run);
    const Tally* checkpoints = checkpointsIn(result);
    if (!settings || checkpoints == nullptr || run.lead().setting(inTraining ? "checkpoint.size" : key).empty()) {
        return std::nullopt;
    }
    const Duration every = settings->time(key);
    const Duration longest = checkpoints->latency.max();
    std::string evidence = fmt::format("A checkpoint took {}, and one is due every {}", format(longest), spell(every));
    if (longest <= every) {
        if (inTraining) {
            return std::nullopt;
        }
        // Deleting the one before takes time too. Each worker times its own.
        const std::uint64_t made = checkpoints->latency.count() / (settings->count("workers") * run.nodes.size());
        const auto due = static_cast<std::uint64_t>(settings->time("duration") / every);
        if (made >= due) {
            return std::nullopt;
        }
        evidence = fmt::format("Only {} of {} checkpoints began", made, due);
    }
    return fmt::format("{}, so they fell behind, and slower storage is given less to do. {}", evidence,
                       isNeighbour(run) && !inTraining ? std::string(easeNeighbour) : fmt::format("Raise {}.", key));
}

Message outlastedMix(const Result& result)
{
    const Run& run = result.run;
    const std::optional<WorkloadSettings> settings = settingsOf(run);
    const Tally* checkpoints = checkpointsIn(result);
    if (run.streams.size() < 2 || run.lead().kind != "checkpoint" || !settings || checkpoints == nullptr) {
        return std::nullopt;
    }
    const Duration alone = result.pooled.length - settings->time("duration");
    if (alone <= std::max<Duration>(checkpoints->latency.max() / 10, 10ms)) {
        return std::nullopt;
    }
    if (isNeighbour(run)) {
        return fmt::format("The last checkpoint went on for {} after the measured workload had ended, which flatters "
                           "slow storage. {}",
                           format(alone), easeNeighbour);
    }
    return fmt::format("The last checkpoint went on for {} after the other workloads had ended, which "
                       "flatters slow storage. Raise every, and make duration a multiple of it.",
                       format(alone));
}

} // namespace fg::caveat

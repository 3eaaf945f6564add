#include "core/query/jobs.h"

#include "core/query/snapshot.h"
#include "core/record/watch_facts.h"
#include "core/record/watched_job.h"
#include "core/store/telemetry.h"

#include <algorithm>
#include <set>

namespace fg {
namespace {

/// Over all nodes, which holds the traffic to about 60 MB.
constexpr std::int64_t mostSteps = 1'000'000;
constexpr std::int64_t leastStepsOfANode = 2000;
constexpr std::int64_t mostStepsOfANode = 200'000;

/// Whole steps only: the rate of a short last beat must not stand for a whole one.
JobTraffic gridFor(const TelemetryReader& telemetry, const Run& run)
{
    RunTime end{};
    for (std::size_t node = 0; node < run.nodes.size(); ++node) {
        end = std::max(end, telemetry.reached(node).value_or(0ns));
    }
    end = std::min(end, run.lead().timeline.duration);
    const Duration every = telemetry.every();
    const std::int64_t most = std::clamp(mostSteps / std::ssize(run.nodes), leastStepsOfANode, mostStepsOfANode);
    const Duration step = every * ((end / every / most) + 1);
    return {.step = step, .steps = static_cast<std::size_t>(end / step)};
}

} // namespace

std::vector<Run> watchesBeside(const Snapshot& snapshot)
{
    std::set<RunId> known;
    std::ranges::transform(snapshot.runs, std::inserter(known, known.end()), &Run::id);
    std::vector<Run> watches;
    for (const auto& [id, state] : snapshot.store.states()) {
        if (std::optional<Run> run = known.contains(id) ? std::nullopt : snapshot.store.run(id); run && isWatch(*run)) {
            watches.push_back(std::move(*run));
        }
    }
    return watches;
}

bool isWatchedJob(const Run& run)
{
    return isWatch(run) && run.source == "measured";
}

WatchedJob readJob(const StoreReader& store, const Run& run)
{
    const std::vector<std::string> candidates = store.candidates();
    WatchedJob job{.run = run,
                   .candidate =
                       static_cast<std::size_t>(std::ranges::find(candidates, run.candidate) - candidates.begin()),
                   .isSlim = store.isSlim(run.id)};
    const TelemetryReader telemetry(store, run.id);
    const bool hasBeats = telemetry.nodes().size() >= run.nodes.size();
    JobTraffic traffic = hasBeats ? gridFor(telemetry, run) : JobTraffic{};
    for (std::size_t node = 0; node < run.nodes.size(); ++node) {
        NodeProfile profile = telemetry.profile(node);
        traffic.nodes.push_back(
            trafficOf(run.nodes[node], profile, traffic, hasBeats ? telemetry.every() : 1s,
                      [&](RunTime from, RunTime to) { return telemetry.tracks(node, from, to, SIZE_MAX); }));
        job.troubles.push_back(profile.notCollected[fact::wholeNode]);
    }
    job.profile = profileOf(traffic);
    return job;
}

} // namespace fg

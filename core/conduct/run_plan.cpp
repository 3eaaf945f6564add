#include "core/conduct/check.h"
#include "core/conduct/one_run.h"
#include "core/conduct/resume.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <set>

namespace fg {
namespace {

std::string labelOf(const Plan& plan, const PlannedRun& run)
{
    return fmt::format("{} · {} · {} · repeat {}", plan.workloads[run.workload].name, nameOf(run.scale),
                       plan.candidates[run.candidate].name, run.repeat);
}

void adopt(const Plan& plan, StoreWriter& store)
{
    std::vector<std::string> names;
    names.reserve(plan.candidates.size());
    for (const Candidate& candidate : plan.candidates) {
        names.push_back(candidate.name);
    }
    store.adoptPlan(plan.title, plan.text, names);
}

/// One candidate's failure does not cost the others their night. A lost node ends it, as later runs need that node.
void runAll(Cluster& cluster, std::span<const PlannedRun> runs, StoreWriter& store, const Conduct& conduct,
            PlanOutcome& outcome)
{
    const Plan& plan = cluster.plan();
    Tracker tracker(conduct, runs.size(), timeNeeded(plan, runs));
    std::set<std::pair<std::size_t, std::size_t>> failing;
    for (const PlannedRun& run : runs) {
        tracker.nextRun(labelOf(plan, run), timeNeeded(plan, {&run, 1}));
        if (failing.contains({run.candidate, run.workload})) {
            continue;
        }
        RunOutcome ended = conductRun(cluster, run, store, tracker);
        ended.label = labelOf(plan, run);
        outcome.completed += ended.state == RunState::Complete ? 1 : 0;
        if (ended.state == RunState::Failed) {
            ++outcome.failed;
            failing.emplace(run.candidate, run.workload);
        }
        if (conduct.onRunEnded) {
            conduct.onRunEnded(ended);
        }
        if (cluster.stopRequested()) {
            throw Cancelled();
        }
        if (ended.state == RunState::Failed && cluster.anyLost()) {
            return;
        }
    }
}

} // namespace

PlanOutcome runPlan(const Plan& plan, const std::filesystem::path& evaluation, const Conduct& conduct)
{
    StoreWriter store(evaluation);
    const std::vector<PlannedRun> toDo = runsStillToDo(plan, store.runs());
    PlanOutcome outcome{.held = schedule(plan).size() - toDo.size()};
    if (toDo.empty()) {
        return outcome;
    }
    try {
        // Only what is still to do is reached and checked: last month's candidate may have gone back to its vendor.
        Cluster cluster(plan, nodesUsedBy(plan, toDo), conduct, store.uuid());
        if (const auto problems = problemsIn(checkRuns(cluster, toDo, conduct)); !problems.empty()) {
            throw Error(join(problems, "\n"));
        }
        adopt(plan, store);
        runAll(cluster, toDo, store, conduct, outcome);
    } catch (const Cancelled&) {
        outcome.stopped = true;
    }
    outcome.left = toDo.size() - outcome.completed - outcome.failed;
    return outcome;
}

} // namespace fg

#include "core/conduct/agenda.h"
#include "core/conduct/bucket_orders.h"
#include "core/conduct/check.h"
#include "core/conduct/metrics_server.h"
#include "core/conduct/one_run.h"
#include "core/conduct/queue.h"
#include "core/conduct/resume.h"
#include "core/conduct/stay_awake.h"
#include "core/conduct/take_over.h"
#include "core/conduct/terms.h"
#include "core/conduct/unmet_wishes.h"
#include "core/conduct/watch_list.h"
#include "core/measure/text.h"

#include <algorithm>
#include <set>

namespace fg {
namespace {

void adopt(const Plan& plan, StoreWriter& store)
{
    std::vector<std::string> names;
    names.reserve(plan.candidates.size());
    for (const Candidate& candidate : plan.candidates) {
        names.push_back(candidate.name);
    }
    store.adoptPlan(plan.title, plan.text, names);
}

void tell(const Conduct& conduct, std::span<const std::string> notices)
{
    if (conduct.onNotice) {
        std::ranges::for_each(notices, conduct.onNotice);
    }
}

void takeInAndTell(const Plan& plan, const std::filesystem::path& evaluation, const Conduct& conduct)
{
    TermsTakenIn taken = takeInTerms(plan, evaluation, conduct.planFile);
    // What is added is in the plan for all to see. What is replaced may have been somebody's work in the window.
    for (const TermChange& change : taken.changes) {
        if (change.before) {
            taken.notices.push_back(describe(change));
        }
    }
    tell(conduct, taken.notices);
}

/// One candidate's failure does not cost the others their night. A lost node ends it, as later runs need that node.
void runAll(Cluster& cluster, Agenda& agenda, std::span<const Finding> checked, StoreWriter& store,
            const Conduct& conduct, StayAwake& awake, Tracker& tracker, PlanOutcome& outcome)
{
    const Plan& plan = cluster.plan();
    while (!agenda.runs().empty()) {
        const std::optional<PlannedRun> run = agenda.first();
        if (!run) {
            agenda.finishFirst();
            continue;
        }
        awake.review();
        if (conduct.onQueue) {
            conduct.onQueue(queueOf(plan, std::span(agenda.runs()).subspan(1)));
        }
        tracker.nextRun(labelOf(plan, *run), timeNeeded(plan, {&*run, 1}), agenda.runs().size(),
                        timeNeeded(plan, agenda.runs()));
        RunOutcome ended = conductRun(cluster, *run, checked, store, tracker);
        ended.label = labelOf(plan, *run);
        if (ended.state == RunState::Complete) {
            ++outcome.completed;
            agenda.finishFirst();
        } else if (ended.state == RunState::Failed) {
            ++outcome.failed;
            outcome.left += agenda.abandonFirst();
        } else {
            outcome.left += 1 + agenda.abandonFirst();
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

/// Drops the runs that the evaluation now holds, as the plan's nodes now are.
void dropHeld(const Plan& plan, const std::filesystem::path& evaluation, std::vector<PlannedRun>& toDo)
{
    // A search's trials are not told apart by their repeats, and their number may have changed.
    const auto keyOf = [&](const PlannedRun& run) {
        return std::tuple(run.candidate, run.workload, run.scale, plan.workloads[run.workload].search ? 0 : run.repeat,
                          run.node);
    };
    std::set<decltype(keyOf({}))> wanted;
    for (const PlannedRun& run : toDo) {
        wanted.insert(keyOf(run));
    }
    // What is held with all its nodes is not made again with fewer.
    toDo = remainderOf(plan, evaluation).runs;
    std::erase_if(toDo, [&](const PlannedRun& run) { return !wanted.contains(keyOf(run)); });
}

void goOnWithout(const NodeSet& absent, Plan& plan, const std::filesystem::path& evaluation,
                 std::vector<PlannedRun>& toDo, const Conduct& conduct, PlanOutcome& outcome)
{
    for (const std::size_t node : absent) {
        plan.nodes[node].absent = true;
    }
    const std::size_t barred = std::erase_if(toDo, [&](const PlannedRun& run) { return !canRun(plan, run); });
    outcome.left += barred;
    if (barred > 0 && conduct.onNotice) {
        conduct.onNotice(plural(barred, "run") + " cannot be made without those nodes, as a fault is made on one or a "
                                                 "workload would have none. Run the plan again once they are back.");
    }
    const std::size_t before = toDo.size();
    dropHeld(plan, evaluation, toDo);
    outcome.held += before - std::min(before, toDo.size());
}

/// While links are down, every status tells of that.
Conduct tellingOfCuts(const Cluster& cluster, Conduct conduct)
{
    if (conduct.onStatus) {
        conduct.onStatus = [&cluster, show = std::move(conduct.onStatus)](Status status) {
            status.cutOff = cluster.cuts().size();
            if (status.cutOff > 0) {
                status.activity = cluster.cuts().describe(status.run.has_value());
                status.motion = Motion::Unknown;
            }
            show(status);
        };
    }
    return conduct;
}

Conduct tellingOfUnmetWishes(const Plan& plan, const std::filesystem::path& evaluation, const Conduct& conduct)
{
    Conduct telling = conduct;
    telling.onRunEnded = [&conduct, wishes = UnmetWishes(plan.probing, evaluation)](const RunOutcome& ended) mutable {
        if (conduct.onRunEnded) {
            conduct.onRunEnded(ended);
        }
        if (ended.state == RunState::Complete) {
            tell(conduct, wishes.news());
        }
    };
    return telling;
}

/// False if the plan cannot go on. Throws Cancelled.
bool countTakenOver(const RunOutcome& ended, Cluster& cluster, const Conduct& conduct, PlanOutcome& outcome)
{
    outcome.completed += ended.state == RunState::Complete ? 1 : 0;
    outcome.failed += ended.state == RunState::Failed ? 1 : 0;
    if (conduct.onRunEnded) {
        conduct.onRunEnded(ended);
    }
    if (cluster.stopRequested()) {
        throw Cancelled();
    }
    return !cluster.anyLost();
}

} // namespace

PlanOutcome runPlan(const Plan& plan, const std::filesystem::path& evaluation, const Conduct& conduct)
{
    const Duration patience = reconnectWithin();
    StoreWriter store(evaluation);
    auto [held, toDo] = remainderOf(plan, evaluation);
    PlanOutcome outcome{.held = held};
    if (toDo.empty()) {
        takeInAndTell(plan, evaluation, conduct);
        return outcome;
    }
    const MetricsServer metrics(plan, evaluation, conduct);
    StayAwake awake(conduct);
    Plan working = plan;
    std::optional<Agenda> agenda;
    try {
        // Only what is still to do is reached and checked: last month's candidate may have gone back to its vendor.
        Cluster cluster(working, nodesUsedBy(plan, toDo), conduct, store.uuid(), false, patience,
                        nodesOnlyWatchedBy(plan, toDo));
        const Conduct telling = tellingOfCuts(cluster, conduct);
        Tracker tracker(telling);
        if (!cluster.absent().empty()) {
            goOnWithout(cluster.absent(), working, evaluation, toDo, conduct, outcome);
        }
        const std::optional<RunOutcome> takenOver = takeOver(cluster, working, toDo, store, evaluation, tracker);
        if (takenOver) {
            dropHeld(working, evaluation, toDo);
        }
        if (!takenOver || countTakenOver(*takenOver, cluster, conduct, outcome)) {
            const std::vector<Finding> checked = checkRuns(cluster, toDo, telling);
            if (const auto problems = problemsIn(checked); !problems.empty()) {
                throw Error(join(problems, "\n"));
            }
            tell(conduct, credentialsIn(checked));
            tell(conduct, warningsIn(checked));
            tell(conduct, unwatchedWarnings(cluster));
            adopt(plan, store);
            takeInAndTell(plan, evaluation, conduct);
            runAll(cluster, agenda.emplace(working, toDo, evaluation), checked, store,
                   tellingOfUnmetWishes(plan, evaluation, conduct), awake, tracker, outcome);
        }
    } catch (const Cancelled&) {
        outcome.stopped = true;
    }
    outcome.left += agenda ? agenda->runs().size() : toDo.size();
    return outcome;
}

} // namespace fg

#include "core/conduct/agenda.h"
#include "core/conduct/check.h"
#include "core/conduct/one_run.h"
#include "core/conduct/queue.h"
#include "core/conduct/resume.h"
#include "core/conduct/stay_awake.h"
#include "core/conduct/terms.h"
#include "core/measure/text.h"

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

void takeInAndTell(const Plan& plan, const std::filesystem::path& evaluation, const Conduct& conduct)
{
    TermsTakenIn taken = takeInTerms(plan, evaluation, conduct.planFile);
    // What is added is in the plan for all to see. What is replaced may have been somebody's work in the window.
    for (const TermChange& change : taken.changes) {
        if (change.before) {
            taken.notices.push_back(describe(change));
        }
    }
    for (const std::string& notice : taken.notices) {
        if (conduct.onNotice) {
            conduct.onNotice(notice);
        }
    }
}

/// One candidate's failure does not cost the others their night. A lost node ends it, as later runs need that node.
void runAll(Cluster& cluster, Agenda& agenda, std::span<const Finding> checked, StoreWriter& store,
            const Conduct& conduct, StayAwake& awake, PlanOutcome& outcome)
{
    const Plan& plan = cluster.plan();
    Tracker tracker(conduct);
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

} // namespace

PlanOutcome runPlan(const Plan& plan, const std::filesystem::path& evaluation, const Conduct& conduct)
{
    StoreWriter store(evaluation);
    const auto [held, toDo] = remainderOf(plan, evaluation);
    PlanOutcome outcome{.held = held};
    if (toDo.empty()) {
        takeInAndTell(plan, evaluation, conduct);
        return outcome;
    }
    StayAwake awake(conduct);
    Plan withTrials = plan;
    Agenda agenda(withTrials, toDo, evaluation);
    try {
        // Only what is still to do is reached and checked: last month's candidate may have gone back to its vendor.
        Cluster cluster(withTrials, nodesUsedBy(plan, toDo), conduct, store.uuid());
        const std::vector<Finding> checked = checkRuns(cluster, toDo, conduct);
        if (const auto problems = problemsIn(checked); !problems.empty()) {
            throw Error(join(problems, "\n"));
        }
        adopt(plan, store);
        takeInAndTell(plan, evaluation, conduct);
        runAll(cluster, agenda, checked, store, conduct, awake, outcome);
    } catch (const Cancelled&) {
        outcome.stopped = true;
    }
    outcome.left += agenda.runs().size();
    return outcome;
}

} // namespace fg

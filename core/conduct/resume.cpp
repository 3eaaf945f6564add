#include "core/conduct/resume.h"

#include "core/conduct/one_run.h"
#include "core/conduct/run_fingerprint.h"
#include "core/conduct/search.h"
#include "core/record/imported.h"
#include "core/record/job_facts.h"
#include "core/record/search.h"

#include <algorithm>

namespace fg {
namespace {

using Trial = std::tuple<std::string, std::string, std::vector<std::string>, int>;

Trial trialOf(const Run& run)
{
    return {run.candidate, run.lead().path, run.hosts(), run.repeat};
}

void dropStored(const Plan& plan, std::span<const Run> stored, Remainder& left)
{
    std::multimap<Trial, const Run*> unclaimed;
    for (const Run& run : stored) {
        if (run.counts() && !busySought(run) && !isImported(run)) {
            unclaimed.emplace(trialOf(run), &run);
        }
    }
    // A plan can ask for the same trial under two names. Those whose names agree claim first; renamed ones follow.
    for (const bool namesMustAgree : {true, false}) {
        left.held += std::erase_if(left.runs, [&](const PlannedRun& planned) {
            if (unclaimed.empty() || plan.workloads[planned.workload].search) {
                return false;
            }
            const Run wanted = describeRun(plan, planned);
            const std::string asItWouldRun = fingerprintOf(plan, planned);
            const auto [first, last] = unclaimed.equal_range(trialOf(wanted));
            const auto found = std::find_if(first, last, [&](const auto& entry) {
                const Run& run = *entry.second;
                // Nodes that could not link would most likely fail to again.
                return (run.fingerprint == asItWouldRun || plannedFingerprint(run) == wanted.fingerprint) &&
                       (!namesMustAgree ||
                        (run.lead().workload == wanted.lead().workload && run.scale == wanted.scale));
            });
            if (found == last) {
                return false;
            }
            unclaimed.erase(found);
            return true;
        });
    }
}

void dropStoredTrials(const Plan& plan, const StoreReader& store, std::span<const Run> stored, Remainder& left)
{
    for (const PlannedRun& first : schedule(plan)) {
        const NamedWorkload& workload = plan.workloads[first.workload];
        if (workload.search && first.repeat == 1) {
            const Scores scores = scoresOf(plan, first, store, stored);
            for (const auto& [gpus, repeats] : scores) {
                left.held += repeats.size();
            }
            setTrialsLeft(left.runs, first, bisectionOf(plan, workload).trialsLeft(scores));
        }
    }
}

} // namespace

Remainder remainderOf(const Plan& plan, const std::filesystem::path& evaluation)
{
    Remainder left{.runs = schedule(plan)};
    if (std::error_code unknown; std::filesystem::exists(evaluation, unknown)) {
        const StoreReader store(evaluation);
        const std::vector<Run> stored = store.runs();
        dropStored(plan, stored, left);
        dropStoredTrials(plan, store, stored, left);
    }
    return left;
}

} // namespace fg

#include "core/conduct/resume.h"

#include "core/conduct/one_run.h"

#include <algorithm>

namespace fg {
namespace {

using Trial = std::tuple<std::string, std::string, std::string, std::vector<std::string>, int>;

Trial trialOf(const Run& run)
{

    return {run.candidate, run.lead().path, run.fingerprint, run.hosts(), run.repeat};
}

} // namespace

std::vector<PlannedRun> runsStillToDo(const Plan& plan, std::span<const Run> stored)
{
    std::multimap<Trial, const Run*> unclaimed;
    for (const Run& run : stored) {
        if (run.counts()) {
            unclaimed.emplace(trialOf(run), &run);
        }
    }
    std::vector<PlannedRun> toDo = schedule(plan);
    // A plan can ask for the same trial under two names. Those whose names agree claim first; renamed ones follow.
    for (const bool namesMustAgree : {true, false}) {
        std::erase_if(toDo, [&](const PlannedRun& planned) {
            if (unclaimed.empty()) {
                return false;
            }
            const Run wanted = describeRun(plan, planned);
            const auto [first, last] = unclaimed.equal_range(trialOf(wanted));
            const auto found = std::find_if(first, last, [&](const auto& entry) {
                const Run& run = *entry.second;
                return !namesMustAgree || (run.lead().workload == wanted.lead().workload && run.scale == wanted.scale);
            });
            if (found == last) {
                return false;
            }
            unclaimed.erase(found);
            return true;
        });
    }
    return toDo;
}

} // namespace fg

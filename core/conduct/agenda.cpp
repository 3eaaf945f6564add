#include "core/conduct/agenda.h"

#include "core/conduct/search.h"

namespace fg {

Agenda::Agenda(Plan& plan, std::vector<PlannedRun> runs, std::filesystem::path evaluation)
    : plan_(plan), runs_(std::move(runs)), evaluation_(std::move(evaluation))
{
}

std::optional<PlannedRun> Agenda::first()
{
    const PlannedRun run = runs_.front();
    if (!plan_.workloads[run.workload].search) {
        return run;
    }
    const auto trial = bisectionOf(plan_, plan_.workloads[run.workload]).next(storedScores(run));
    if (!trial) {
        return std::nullopt;
    }
    plan_.workloads.push_back(trialOf(plan_.workloads[run.workload], trial->count));
    return PlannedRun{run.candidate, plan_.workloads.size() - 1, run.scale, trial->repeat};
}

void Agenda::finishFirst()
{
    const PlannedRun run = runs_.front();
    runs_.erase(runs_.begin());
    if (const NamedWorkload& workload = plan_.workloads[run.workload]; workload.search) {
        setTrialsLeft(runs_, run, bisectionOf(plan_, workload).trialsLeft(storedScores(run)));
    }
}

std::size_t Agenda::abandonFirst()
{
    const PlannedRun failed = runs_.front();
    const std::optional<ScenarioPart>& part = plan_.workloads[failed.workload].scenario;
    const auto isAlike = [&](const PlannedRun& run) {
        // One half of a scenario shows nothing without the other.
        const std::optional<ScenarioPart>& other = plan_.workloads[run.workload].scenario;
        return run.candidate == failed.candidate &&
               (run.workload == failed.workload || (part && other && part->name == other->name));
    };
    return std::erase_if(runs_, isAlike) - 1;
}

Scores Agenda::storedScores(const PlannedRun& run) const
{
    const StoreReader store(evaluation_);
    return scoresOf(plan_, run, store, store.runs());
}

} // namespace fg

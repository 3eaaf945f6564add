#include "core/conduct/search.h"

#include "core/conduct/one_run.h"
#include "core/record/job_facts.h"
#include "core/record/search.h"

#include <fmt/core.h>

namespace fg {
namespace {

bool isTrialOf(const NamedWorkload& search, const Run& run)
{
    try {
        const NamedWorkload trial = trialOf(search, gpusOf(run));
        return run.sweep && run.sweep->key == trial.sweptKey && plannedFingerprint(run) == trial.settings.fingerprint();
    } catch (const SettingError&) {
        return false;
    }
}

} // namespace

NamedWorkload trialOf(const NamedWorkload& search, std::uint64_t gpus)
{
    SettingTexts texts = search.settings.texts();
    texts["gpus"] = std::to_string(gpus);
    return {.name = fmt::format("{} (gpus = {})", search.name, gpus),
            .settings = {search.settings.kind().name, texts},
            .sweepName = search.name,
            .sweptKey = searchKey(search.search.value_or(SearchGoal{}).busy)};
}

Scores scoresOf(const Plan& plan, const PlannedRun& planned, const StoreReader& store, std::span<const Run> runs)
{
    const Run wanted = describeRun(plan, planned);
    Scores scores;
    for (const Run& run : runs) {
        if (run.counts() && busySought(run) && run.candidate == wanted.candidate &&
            run.lead().path == wanted.lead().path && run.hosts() == wanted.hosts() &&
            isTrialOf(plan.workloads[planned.workload], run)) {
            scores[gpusOf(run)][run.repeat] =
                busyPercent(store.merged(run.id, 0, std::nullopt, 0, store.pooledEnd(run.id, 0)));
        }
    }
    return scores;
}

void setTrialsLeft(std::vector<PlannedRun>& runs, const PlannedRun& planned, std::size_t trials)
{
    const auto isBeside = [&](const PlannedRun& run) {
        return run.workload == planned.workload && run.scale == planned.scale;
    };
    std::vector<PlannedRun> kept;
    std::ptrdiff_t end = 0;
    for (const PlannedRun& run : runs) {
        const bool own = isBeside(run) && run.candidate == planned.candidate;
        if (!own || trials > 0) {
            kept.push_back(run);
            trials -= own ? 1 : 0;
            end = isBeside(run) ? std::ssize(kept) : end;
        }
    }
    kept.insert(kept.begin() + end, trials, planned);
    runs = std::move(kept);
}

} // namespace fg

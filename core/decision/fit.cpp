#include "core/decision/fit.h"

#include "core/analysis/decision/claim_workload.h"
#include "core/analysis/leader.h"
#include "core/analysis/stall_words.h"
#include "core/analysis/sweeps.h"
#include "core/decision/search_fit.h"
#include "core/decision/subjects.h"
#include "core/query/staging.h"
#include "core/record/scenario_runs.h"
#include "core/record/search.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

struct PipelineStage {
    std::string_view kind;
    std::string_view title;
};

constexpr std::array pipeline{
    PipelineStage{"training", "Training ingest"}, PipelineStage{"metadata", "Listing and opening files"},
    PipelineStage{"checkpoint", "Checkpoints"},   PipelineStage{"vector", "Vector search"},
    PipelineStage{"kvcache", "KV-cache offload"}, PipelineStage{"block", "Reads and writes"},
};

using Sets = std::vector<const MatchedSet*>;

std::ptrdiff_t countingIn(const MatchedSet& set)
{
    return std::ranges::count_if(set.entries, &Entry::counts);
}

/// A comparison comes before size: one candidate alone on a larger scale ranks nobody.
auto meritOf(const MatchedSet& set)
{
    return std::tuple(countingIn(set) > 1, set.sample().nodes.size(), countingIn(set), gpuCount(set.sample()));
}

/// One for each workload of the kind. A curve stands by the last value that the most candidates ran. A search's trials
/// and a scenario's runs are left out, as they overload or disturb on purpose.
Sets setsOfKind(const Snapshot& snapshot, std::string_view kind)
{
    const auto familyOf = [](const MatchedSet* set) {
        return set->sample().sweep && !sweptRunsOf(*set).empty() ? set->sample().sweep->name : set->workload;
    };
    Sets chosen;
    for (const MatchedSet* set : snapshot.setsAndTrials()) {
        const Run& run = set->sample();
        if (run.lead().kind != kind || countingIn(*set) == 0 || usesNullEngine(run) || isClaimWorkload(set->workload) ||
            busySought(run) || inScenario(run)) {
            continue;
        }
        const auto known = std::ranges::find(chosen, familyOf(set), familyOf);
        if (known == chosen.end()) {
            chosen.push_back(set);
        } else if (meritOf(*set) > meritOf(**known) ||
                   (meritOf(*set) == meritOf(**known) && set->workload != (*known)->workload)) {
            *known = set;
        }
    }
    return chosen;
}

std::optional<WorkloadFit> fitIn(const Grounds& grounds, const MatchedSet& set)
{
    const std::optional<Metric> metric = Metric::named(set.sample().lead().governingMetric);
    const std::vector<Standing>& standings = grounds.standingsIn(set);
    const std::vector<const Standing*> ranked = metric ? rankedOn(*metric, standings) : std::vector<const Standing*>();
    if (ranked.empty()) {
        return std::nullopt;
    }
    const Standing& leader = *ranked.front();
    WorkloadFit fit{.choice = set.key,
                    .workload = set.workload,
                    .scale = set.scale,
                    .nodes = set.sample().nodes.size(),
                    .metric = metric->name(),
                    .leader = leader.run().candidate,
                    .clear = clearLeaderOn(*metric, standings) != nullptr,
                    .value = *metric->of(leader.pooled),
                    .valueText = leader.text(*metric),
                    .compared = ranked.size(),
                    .unranked = grounds.snapshot.candidates,
                    .staged = isStaged(set.sample()),
                    .finding = finding(standings, *metric)};
    for (const Standing* standing : ranked) {
        std::erase(fit.unranked, standing->run().candidate);
        fit.simulated = fit.simulated || standing->run().simulated();
    }
    for (const Caveat& caveat : leader.caveats()) {
        fit.caveats.push_back(caveat.code);
    }
    return fit;
}

bool differsOnlyInLocalFirst(const Run& local, const Run& direct)
{
    SettingTexts own = conditionsOf(local);
    own["local_first"] = "false";
    return own == conditionsOf(direct) && local.candidate == direct.candidate && samePlace(local, direct) &&
           !inScenario(direct);
}

void addEvidence(PlacementEvidence& evidence, const Snapshot& snapshot, const Standing& standing)
{
    const Run& run = standing.run();
    if (run.lead().setting("local_first") == "true") {
        if (const Entry* direct = counterpartOf(run, snapshot.sets, differsOnlyInLocalFirst)) {
            evidence.localPause = valueOf("pause.max", standing.pooled);
            evidence.directPause = valueOf("save.max", snapshot.standingOf(*direct).pooled);
        }
    } else if (!isStaged(run)) {
        // Staging does nothing for the part of the stall that checkpoints cause.
        if (const std::optional<double> stall = valueOf("gpu.data_stall", standing.pooled); stall > evidence.stall) {
            evidence.stall = stall;
            evidence.stallIsOfRealGpus = onRealGpus(run);
        }
    } else if (!evidence.staging || evidence.staging->payoff == Staging::Payoff::Unknown) {
        evidence.staging = stagingIn(snapshot, standing);
    }
}

/// Being best at reading says nothing of writing.
std::string_view titleOf(const PipelineStage& stage, const Sets& sets)
{
    const auto allRead = [&](std::string_view percent) {
        return stage.kind == "block" && !sets.empty() && std::ranges::all_of(sets, [&](const MatchedSet* set) {
                   return set->sample().lead().setting("read_percent") == percent;
               });
    };
    if (allRead("100")) {
        return "Reads";
    }
    return allRead("0") ? "Writes" : stage.title;
}

StageFit fitOfStage(const Grounds& grounds, const PipelineStage& stage, const PlannedCluster& cluster)
{
    const Sets sets = setsOfKind(grounds.snapshot, stage.kind);
    StageFit fit{.kind = stage.kind, .title = titleOf(stage, sets)};
    for (const MatchedSet* set : sets) {
        if (std::optional<WorkloadFit> own = fitIn(grounds, *set)) {
            fit.workloads.push_back(std::move(*own));
        }
    }
    if (stage.kind == "training") {
        std::ranges::move(searchFitsIn(grounds.snapshot), std::back_inserter(fit.workloads));
    }
    if (fit.workloads.empty()) {
        return fit;
    }
    // The advice is for whoever would be bought, and a staged copy does not show who that is.
    const auto direct = std::ranges::find(fit.workloads, false, &WorkloadFit::staged);
    PlacementEvidence evidence{.candidate = (direct != fit.workloads.end() ? *direct : fit.workloads.back()).leader};
    for (const MatchedSet* set : sets) {
        if (const Standing* standing = baselineAmong(grounds.standingsIn(*set), evidence.candidate)) {
            addEvidence(evidence, grounds.snapshot, *standing);
        }
    }
    if (grounds.isSimulated(evidence.candidate)) {
        evidence.candidate += " (simulated)";
    }
    fit.advice = placementFor(stage.kind, cluster, evidence);
    return fit;
}

} // namespace

PipelineFit fitOf(const Grounds& grounds)
{
    PipelineFit fit{.cluster = clusterOf(grounds.terms)};
    for (const PipelineStage& stage : pipeline) {
        fit.stages.push_back(fitOfStage(grounds, stage, fit.cluster));
    }
    return fit;
}

FeatureTable featureTableOf(const Grounds& grounds)
{
    FeatureTable table{.features = featuresOf(grounds.terms)};
    for (const std::string& candidate : subjectsOf(grounds)) {
        table.scores.push_back(featureScoreOf(candidate, table.features, grounds.terms));
    }
    return table;
}

} // namespace fg

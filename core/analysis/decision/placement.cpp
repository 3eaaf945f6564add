#include "core/analysis/decision/placement.h"

#include "core/analysis/decision/vendor_units.h"
#include "core/measure/units.h"
#include "core/terms/numbers.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace fg {
namespace {

using enum Placement;

constexpr double fewNodes = 4;
/// In percent. Up to this, training counts as fed, as most presets ask for 90% busy.
constexpr double bearableStall = 10;

std::optional<bool> fitsEachNode(const PlannedCluster& cluster)
{
    return cluster.data && cluster.nodeCapacity ? std::optional(*cluster.data <= *cluster.nodeCapacity) : std::nullopt;
}

PlacementAdvice forDataset(const PlannedCluster& cluster)
{
    PlacementAdvice advice;
    const std::optional<bool> fits = fitsEachNode(cluster);
    if (fits) {
        advice.reasons.push_back(fmt::format("{} of data {} a node's {}.", formatSold(*cluster.data),
                                             *fits ? "fits" : "does not fit", formatSold(*cluster.nodeCapacity)));
    }
    if (fits == false) {
        advice.placement = Shared;
    } else if (cluster.nodes >= fewNodes) {
        advice.placement = Shared;
        advice.reasons.push_back(
            fmt::format("{} are too many to keep a copy on each by hand.", countedText(*cluster.nodes, "node")));
    } else if (cluster.nodes && fits) {
        advice.placement = Local;
        advice.reasons.push_back(
            fmt::format("With {}, a copy on each is little to keep.", countedText(*cluster.nodes, "node")));
    } else {
        advice.reasons.push_back(fmt::format("It depends on {}.", listText(cluster.missing)));
    }
    return advice;
}

std::string stagingReason(const std::string& candidate, const Staging& staging)
{
    const std::string took = fmt::format("Staging from {} took {}", candidate, format(staging.time));
    if (staging.payoff == Staging::Payoff::Unknown) {
        return took + "; run the same without it to see the gain.";
    }
    if (!staging.gainIsClear || staging.payoff == Staging::Payoff::Never) {
        return took + ", and showed no clear gain.";
    }
    return fmt::format("{}, and paid after {:.{}f} epochs.", took, staging.epochs, staging.epochs < 10 ? 2 : 0);
}

PlacementAdvice forTraining(const PlannedCluster& cluster, const PlacementEvidence& evidence)
{
    PlacementAdvice advice = forDataset(cluster);
    const std::optional<bool> fits = fitsEachNode(cluster);
    const std::optional<Staging>& staging = evidence.staging;
    bool wantsStaging = false;
    if (staging) {
        advice.reasons.push_back(stagingReason(evidence.candidate, *staging));
    }
    if (staging && staging->payoff != Staging::Payoff::Unknown) {
        wantsStaging = staging->gainIsClear && staging->payoff == Staging::Payoff::After;
    } else if (evidence.stall && advice.placement == Shared) {
        wantsStaging = *evidence.stall > bearableStall;
        advice.reasons.push_back(fmt::format("Reading from {}, {} GPUs wait for data {} of the time{}.",
                                             evidence.candidate, evidence.stallIsOfRealGpus ? "real" : "emulated",
                                             format(*evidence.stall, Unit::Percent),
                                             wantsStaging ? "; try staging = true to measure the gain" : ""));
    }
    if (advice.placement != Shared || !wantsStaging) {
        return advice;
    }
    if (!fits) {
        advice.placement = Unknown;
        advice.reasons.push_back(fmt::format("Whether a copy fits depends on {}.", listText(cluster.missing)));
    } else if (*fits) {
        advice.placement = Staged;
    } else {
        advice.reasons.emplace_back("Only a part of the data can be staged.");
    }
    return advice;
}

PlacementAdvice forCheckpoints(const PlacementEvidence& evidence)
{
    PlacementAdvice advice{Staged, {"A checkpoint must outlive its node, so it ends on shared storage."}};
    if (!evidence.directPause || !evidence.localPause) {
        advice.reasons.emplace_back("As a rule, ranks wait less if they write to local drives first; save with and "
                                    "without local_first to measure it.");
        return advice;
    }
    advice.placement = *evidence.localPause < *evidence.directPause ? Staged : Shared;
    advice.reasons.push_back(fmt::format("Ranks waited {} for local drives, and {} for {}.",
                                         format(*evidence.localPause, Unit::Nanoseconds),
                                         format(*evidence.directPause, Unit::Nanoseconds), evidence.candidate));
    return advice;
}

} // namespace

std::string_view nameOf(Placement placement)
{
    constexpr auto names = std::to_array<std::string_view>({"unknown", "local", "shared", "staged"});
    return names.at(static_cast<std::size_t>(placement));
}

PlannedCluster clusterOf(const Terms& terms)
{
    PlannedCluster cluster;
    const auto input = [&](std::string_view table, std::string_view key) {
        const std::optional<double> value = termIn(terms, table).number(key);
        if (!value) {
            cluster.missing.push_back(fmt::format("[{}] {}", table, key));
        }
        return value;
    };
    const std::optional<double> gpus = input("cost", "gpus");
    const std::optional<double> perNode = input("growth", "gpus_per_node");
    if (gpus && perNode) {
        cluster.nodes = std::ceil(*gpus / *perNode);
    }
    cluster.data = input("growth", "data");
    cluster.nodeCapacity = input("growth", "node_capacity");
    return cluster;
}

PlacementAdvice placementFor(std::string_view kind, const PlannedCluster& cluster, const PlacementEvidence& evidence)
{
    if (kind == "training") {
        return forTraining(cluster, evidence);
    }
    if (kind == "checkpoint") {
        return forCheckpoints(evidence);
    }
    if (kind == "vector") {
        return {Local, {"As a rule: a query is a chain of reads that each wait for the last, so every hop adds up."}};
    }
    if (kind == "kvcache") {
        return {Local, {"As a rule: the GPU and the user wait for each restore, and a lost cache can be made again."}};
    }
    return forDataset(cluster);
}

} // namespace fg

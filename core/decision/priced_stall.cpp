#include "core/decision/priced_stall.h"

#include "core/analysis/decision/named_sets.h"
#include "core/analysis/decision/repeats_mean.h"
#include "core/analysis/stall_words.h"
#include "core/decision/grounds.h"
#include "core/measure/text.h"
#include "core/record/scales.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

std::size_t candidatesIn(const MatchedSet& set)
{
    return std::ranges::count_if(set.entries, &Entry::counts);
}

/// The null engine never reaches a candidate, so its stall is nobody's.
bool hasStall(const MatchedSet& set)
{
    return gpuCount(set.sample()) > 0 && !usesNullEngine(set.sample()) && candidatesIn(set) > 0;
}

PricedStall stallOfRuns(const Standing& standing, std::optional<double> clusterGpus)
{
    const Metric metric = *Metric::named("gpu.stall");
    const std::optional<double> pooled = metric.of(standing.pooled);
    const std::vector<double> repeats = standing.values(metric);
    if (!pooled || repeats.empty()) {
        return {};
    }
    return {.percent = pooled,
            .ofRuns = pooled,
            .ofRealGpus = onRealGpus(standing.run()),
            .repeats = repeats.size(),
            .interval = meanOfRepeats(metric, repeats)->bounds,
            .lowerBound = standing.isLowerBound(metric),
            .extrapolated = clusterGpus > static_cast<double>(gpuCount(standing.run())),
            .simulated = standing.run().simulated(),
            .caveats = standing.caveats()};
}

} // namespace

std::string StallRuns::label() const
{
    return fmt::format("{}{} at {} scale, on {}{}", quote(set->workload),
                       set->variant.empty() ? "" : " (" + set->variant + ")", set->scale,
                       plural(gpuCount(set->sample()), "GPU"),
                       isStaged(set->sample()) ? " that read from staged local copies" : "");
}

std::string PricedStall::origin() const
{
    if (!percent || entered) {
        return entered ? "entered" : "";
    }
    return fmt::format("{}{}{}", GpuKinds{.real = ofRealGpus}.basis(), simulated ? ", simulated" : "",
                       extrapolated ? ", extrapolated" : "");
}

StallRuns stallRunsOf(const Grounds& grounds)
{
    const Term cost = termIn(grounds.terms, "cost");
    const std::string scale = cost.text("scale");
    const std::string workload = cost.text("workload");
    const auto weight = [](const MatchedSet& set) { return std::pair(set.sample().nodes.size(), candidatesIn(set)); };
    const MatchedSet* chosen = nullptr;
    const MatchedSet* superseded = nullptr;
    for (const MatchedSet* set : setsCalled(workload, grounds.snapshot.sets)) {
        if (!hasStall(*set) || (!scale.empty() && !standsFor(set->sample(), scale))) {
            continue;
        }
        if (!hasLatestSettings(*set, grounds.snapshot.sets)) {
            superseded = set;
        } else if (chosen == nullptr ||
                   (sameWorkload(set->workload, chosen->workload) && weight(*set) > weight(*chosen))) {
            chosen = set;
        }
    }
    if (chosen != nullptr) {
        return {chosen};
    }
    if (superseded != nullptr) {
        return {nullptr, fmt::format("The runs of {} at {} scale had settings that have since changed. Run it there "
                                     "again, or enter a stall in each quote.",
                                     quote(superseded->workload), superseded->scale)};
    }
    return {
        nullptr,
        fmt::format("No complete run{}{} has GPUs. {}, or enter a stall in each quote.",
                    workload.empty() ? "" : " of " + quote(workload), scale.empty() ? "" : " at " + scale + " scale",
                    workload.empty() && scale.empty() ? "Run a training workload" : "Run it, choose another for cost")};
}

PricedStall pricedStallOf(const Grounds& grounds, const StallRuns& runs, const std::string& candidate)
{
    PricedStall stall;
    if (runs.set != nullptr) {
        for (const Standing& standing : grounds.standingsIn(*runs.set)) {
            if (standing.run().candidate == candidate && standing.run().counts()) {
                stall = stallOfRuns(standing, termIn(grounds.terms, "cost").number("gpus"));
            }
        }
    }
    if (const std::optional<double> entered = termIn(grounds.terms, "quote", candidate).number("stall")) {
        return {.percent = entered, .entered = true, .ofRuns = stall.ofRuns, .ofRealGpus = stall.ofRealGpus};
    }
    return stall;
}

} // namespace fg

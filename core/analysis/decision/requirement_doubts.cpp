#include "core/analysis/decision/requirement_doubts.h"

#include "core/analysis/caveats/rules.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/terms/metric_name.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

enum class Bias : std::uint8_t { Flatters, Harms, Either };

bool isAny(const Metric& /*metric*/)
{
    return true;
}

bool isRate(const Metric& metric)
{
    return !metric.lowerIsBetter();
}

bool mayWaitForWrites(const Metric& metric)
{
    return !metric.operation().starts_with("read");
}

bool isOfLookups(const Metric& metric)
{
    return metric.operation() == "stat" || metric.operation() == "open" || metric.operation() == "metadata";
}

struct SeriousCaveat {
    std::string_view code;
    Bias bias;
    const char* brief;
    bool (*touches)(const Metric&) = isAny;
    /// Where the caveat's own message has no next step.
    const char* remedy = "";
};

/// A caveat that is not here, such as a freeze, tells of what the storage really did, and is in the figures.
constexpr std::array seriousCaveats{
    SeriousCaveat{"null_engine", Bias::Either, "no storage touched"},
    SeriousCaveat{"not_mounted", Bias::Either, "perhaps not mounted"},
    SeriousCaveat{"failed_run", Bias::Flatters, "a run failed", isAny,
                  " If the candidate was not at fault, exclude that run, with the reason."},
    SeriousCaveat{"shrunk", Bias::Flatters, "shrunk workload"},
    SeriousCaveat{"nodes_left_out", Bias::Either, "nodes left out"},
    SeriousCaveat{"not_linked", Bias::Flatters, "nodes not linked"},
    SeriousCaveat{"gpu_shared", Bias::Flatters, "GPUs in other use"},
    SeriousCaveat{"steps_late", Bias::Flatters, "limited by the client"},
    SeriousCaveat{"links_late", Bias::Either, "limited by the nodes' links"},
    SeriousCaveat{"cache_served", Bias::Flatters, "served from memory"},
    SeriousCaveat{"gds_fallback", Bias::Either, "GPUDirect fell back"},
    SeriousCaveat{"cache_not_warm", Bias::Harms, "cache not warm"},
    SeriousCaveat{"attributes_cached", Bias::Flatters, "served from memory", isOfLookups},
    SeriousCaveat{"unflushed_writes", Bias::Flatters, "writes not flushed", mayWaitForWrites},
    SeriousCaveat{"unchecked_data", Bias::Flatters, "data not checked"},
    SeriousCaveat{"writes_unverified", Bias::Flatters, "writes not checked", mayWaitForWrites},
    SeriousCaveat{"sources_differ", Bias::Either, "datasets differ"},
    SeriousCaveat{"outlasted_mix", Bias::Flatters, "outlasted its mix"},
    SeriousCaveat{"not_steady", Bias::Either, "not steady"},
    SeriousCaveat{"still_filling", Bias::Either, "still filling"},
    SeriousCaveat{"client_bound", Bias::Harms, "limited by the client"},
    SeriousCaveat{"agent_late", Bias::Harms, "limited by the client", isRate},
    SeriousCaveat{"depth_not_reached", Bias::Harms, "depth not reached", isRate},
    SeriousCaveat{"serialised_writes", Bias::Harms, "limited by the client", mayWaitForWrites},
};

Doubt doubtOf(Obstacle obstacle, Bias bias, const Metric& metric)
{
    const Bias readsLow = metric.lowerIsBetter() ? Bias::Flatters : Bias::Harms;
    return {std::move(obstacle), bias == Bias::Either || bias == readsLow, bias != readsLow};
}

/// Only its checkpoints go to the candidate.
bool isOfStagedCopy(const Metric& metric, const Standing& standing)
{
    const bool onlyOfReads =
        metric.statistic() == "data_stall" || (metric.statistic() == "stall" && !standing.pooled.ops.contains("save"));
    return isOfLocalDisks(metric, standing.run()) || (isStaged(standing.run()) && onlyOfReads);
}

} // namespace

std::vector<Doubt> doubtsOn(const Metric& metric, const Standing& standing)
{
    std::vector<Doubt> doubts;
    if (isOfStagedCopy(metric, standing)) {
        doubts.push_back(doubtOf({"staged_copy", "a staged copy",
                                  "Training read a copy on the nodes' own disks, so this figure never reached the "
                                  "candidate. Set the requirement on a workload without staging."},
                                 Bias::Either, metric));
    }
    for (const Caveat& caveat : standing.caveats()) {
        const auto* serious = std::ranges::find(seriousCaveats, caveat.code, &SeriousCaveat::code);
        if (serious != seriousCaveats.end() && serious->touches(metric)) {
            doubts.push_back(
                doubtOf({caveat.code, serious->brief, caveat.message + serious->remedy}, serious->bias, metric));
        }
    }
    for (const Result& repeat :
         metric.unit() == Unit::Percent ? std::span(standing.repeats) : std::span<const Result>()) {
        if (const caveat::Message few =
                repeat.pooled.ops.contains("step") ? caveat::tooFewSteps(repeat) : std::nullopt) {
            doubts.push_back(doubtOf({"too_few_samples", "too few samples", *few}, Bias::Either, metric));
            break;
        }
    }
    return doubts;
}

std::optional<Doubt> fewSamplesIn(const Metric& metric, const Standing& standing)
{
    const Interval* thinnest = nullptr;
    const auto samplesIn = [&](const Interval* repeat) { return repeat->ops.at(metric.operation()).latency.count(); };
    for (const Result& repeat : standing.repeats) {
        if (metric.of(repeat.pooled) && metric.hasFewSamples(repeat.pooled) &&
            (thinnest == nullptr || samplesIn(&repeat.pooled) < samplesIn(thinnest))) {
            thinnest = &repeat.pooled;
        }
    }
    const std::optional<MetricName> name = metricNamed(metric.name());
    if (thinnest == nullptr || !name) {
        return std::nullopt;
    }
    const double needed = std::round(100.0 * enoughSamplesBeyond / (100 - name->statistic.percentile));
    const double times = std::max(2.0, std::ceil(needed / static_cast<double>(samplesIn(thinnest))));
    return Doubt{{"too_few_samples", "too few samples",
                  fmt::format("A repeat has {}, and {} takes {:.0f}, so that ten lie beyond it. Run about {:.0f} times "
                              "as long: {} a repeat.",
                              plural(samplesIn(thinnest), "sample"), metric.statistic(), needed, times,
                              format(times * static_cast<double>(thinnest->length.count()), Unit::Nanoseconds))},
                 true,
                 false};
}

} // namespace fg

#include "core/analysis/decision/judgement.h"

#include "core/analysis/bucket_traffic.h"
#include "core/analysis/decision/repeats_mean.h"
#include "core/analysis/participants.h"
#include "core/analysis/stall_words.h"
#include "core/analysis/validity.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/bucket_facts.h"
#include "core/record/imported.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace fg {
namespace {

/// As many as a plan can ask for.
constexpr std::size_t mostRepeats = 100;

std::string whyAbsent(const Metric& metric, const Run& run)
{
    if (metric.operation() == firstByteSeries && !isInBucket(run)) {
        return "Only a bucket has a first byte. To judge this candidate too, set the limit on whole reads.";
    }
    return fmt::format(
        "These runs have no {}. Choose a metric that this workload has, or run it for long enough to have one.",
        plainPhraseOf(metric));
}

enum class Side : std::uint8_t { Below, Within, Above };

Side sideOf(double value, const Requirement& requirement)
{
    if (requirement.atMost && value > *requirement.atMost) {
        return Side::Above;
    }
    return requirement.atLeast && value < *requirement.atLeast ? Side::Below : Side::Within;
}

/// None unless all of it lies on one side.
std::optional<Side> sideOf(const std::optional<Estimate::Bounds>& interval, const Requirement& requirement)
{
    if (!interval || sideOf(interval->low, requirement) != sideOf(interval->high, requirement)) {
        return std::nullopt;
    }
    return sideOf(interval->low, requirement);
}

bool couldOverturn(const Doubt& doubt, Side side, const Requirement& requirement)
{
    if (side == Side::Within) {
        return (requirement.atMost && doubt.mayBeHigher) || (requirement.atLeast && doubt.mayBeLower);
    }
    return side == Side::Above ? doubt.mayBeLower : doubt.mayBeHigher;
}

struct WorstNodes {
    /// Each repeat's totals are its worst node's. It has no runs.
    Standing standing;
    std::set<std::string> hosts;
    /// Any node that left work unfinished could have turned out the worst.
    bool anyLowerBound = false;
};

WorstNodes worstNodesOf(const Standing& whole, const Metric& metric)
{
    std::vector<Result> repeats;
    std::set<std::string> hosts;
    bool anyLowerBound = false;
    for (const Result& repeat : whole.repeats) {
        const auto nodes = std::span(repeat.nodes).first(std::min(repeat.nodes.size(), workingNodes(repeat.run)));
        const auto worst = std::ranges::max_element(nodes, {}, [&](const Interval& node) {
            const std::optional<double> value = metric.of(node);
            return value && !metric.lowerIsBetter() ? std::optional(-*value) : value;
        });
        if (worst != nodes.end()) {
            repeats.push_back({.pooled = *worst});
            hosts.insert(repeat.run.nodes.at(static_cast<std::size_t>(worst - nodes.begin())).host);
        }
        anyLowerBound = anyLowerBound || std::ranges::any_of(repeat.nodes, [&](const Interval& node) {
                            return metric.isLowerBound(node);
                        });
    }
    return {Standing(std::move(repeats)), std::move(hosts), anyLowerBound};
}

/// Stall misses only the rest of a pause that a run's end cut off, so it can be charged that, and still pass.
bool restOfPauseMatters(const Requirement& requirement, const Standing& standing)
{
    std::vector<double> charged;
    for (const Result& repeat : standing.repeats) {
        if (const std::optional<double> value = requirement.metric->withRestOfPause(repeat.pooled)) {
            charged.push_back(*value);
        }
    }
    const std::vector<double> measured = standing.values(*requirement.metric);
    const auto highest = [&](std::span<const double> values) {
        const Estimate mean = *meanOfRepeats(*requirement.metric, values);
        return sideOf(mean.bounds ? mean.bounds->high : mean.value, requirement);
    };
    return highest(charged) != highest(measured);
}

std::optional<Doubt> unfinishedWorkIn(const Requirement& requirement, const Standing& standing, bool lowerBound)
{
    const bool isStall = requirement.metric->unit() == Unit::Percent;
    if (isStall ? !restOfPauseMatters(requirement, standing) : !lowerBound) {
        return std::nullopt;
    }
    return Doubt{{"lower_bound", "a lower bound",
                  isStall ? "A run ended while the GPUs waited for a checkpoint, and the rest of that pause could take "
                            "stall past the limit. Raise duration."
                          : "Work was unfinished when a run ended, so the true figure may be higher. Raise duration, "
                            "or lower the load."},
                 true,
                 false};
}

Obstacle whyUndecided(const Requirement& requirement, std::span<const double> values)
{
    if (values.size() < 2) {
        return {"one_repeat", "one repeat", "One repeat gives no interval. Set repeats = 3, and run the plan again."};
    }
    const auto counts = std::views::iota(std::min(values.size(), mostRepeats) + 1, mostRepeats + 1);
    const auto enough = std::ranges::partition_point(counts, [&](std::size_t repeats) {
        return !sideOf(meanOfRepeats(*requirement.metric, values, repeats)->bounds, requirement);
    });
    if (enough != counts.end()) {
        return {"more_repeats", fmt::format("needs about {} repeats", *enough),
                fmt::format("The interval covers the limit. At this spread, about {} repeats in place of {} would "
                            "settle it.",
                            *enough, values.size())};
    }
    return {"near_limit", "too near the limit",
            fmt::format("It sits too near the limit: at this spread, even {} repeats would not settle it. Agree on a "
                        "limit with more room.",
                        mostRepeats)};
}

Obstacle whyIncomplete(const Run& run)
{
    if (run.state == RunState::Failed) {
        return {"failed_run", "a run failed", fmt::format("Run {} failed, and none completed. {}", run.id, run.error)};
    }
    return {"not_run", "no complete run",
            run.state == RunState::Running
                ? fmt::format("Run {} has not ended. Let it finish.", run.id)
                : fmt::format("Run {} was {}, and none completed. Run the plan again.", run.id, nameOf(run.state))};
}

/// `measured` is the standing itself, or its worst nodes.
void decide(Judgement& judgement, const Requirement& requirement, const Standing& whole, const Standing& measured)
{
    const Metric& metric = *requirement.metric;
    const std::optional<Side> side = sideOf(judgement.interval, requirement);
    const Side pooled = sideOf(*judgement.value, requirement);
    std::vector<Doubt> doubts = doubtsOn(metric, whole);
    for (const std::optional<Doubt>& doubt :
         {unfinishedWorkIn(requirement, measured, judgement.lowerBound), fewSamplesIn(metric, measured)}) {
        if (doubt) {
            doubts.push_back(*doubt);
        }
    }
    // All of them at once, or each round of runs would only uncover the next.
    bool anySerious = false;
    for (Doubt& doubt : doubts) {
        const bool serious = doubt.obstacle.code == "too_few_samples" || isSerious(doubt.obstacle.code, whole.run());
        anySerious = anySerious || serious;
        if (serious || couldOverturn(doubt, side.value_or(pooled), requirement)) {
            judgement.obstacles.push_back(std::move(doubt.obstacle));
        }
    }
    if (!side) {
        // No number of repeats of something else would settle it.
        const auto isOfSomethingElse = [&](const Obstacle& each) { return isSerious(each.code, whole.run()); };
        if (judgement.repeats.size() < 2 || std::ranges::none_of(judgement.obstacles, isOfSomethingElse)) {
            judgement.obstacles.push_back(whyUndecided(requirement, judgement.repeats));
        }
    } else if (*side != pooled) {
        judgement.obstacles.push_back(
            {"repeats_disagree", "a repeat stands out",
             fmt::format("The interval lies on one side of the limit, but all repeats together give {}, on the other. "
                         "Find out what happened in the repeat that stands out.",
                         judgement.valueText())});
    } else if (judgement.obstacles.empty()) {
        judgement.outcome = *side == Side::Within ? Outcome::Pass : Outcome::Fail;
    } else if (anySerious) {
        judgement.obstacles.back().remedy += fmt::format(" Taken as it is, {} would {}.", judgement.valueText(),
                                                         *side == Side::Within ? "pass" : "fail");
    }
}

} // namespace

std::string Judgement::valueText() const
{
    return value ? (lowerBound ? "≥ " : "") + format(*value, unit) : "";
}

std::string Judgement::intervalText() const
{
    // Two repeats that disagree give bounds from nanoseconds to years.
    if (interval && unit != Unit::Percent && interval->low > 0 && interval->high > 1000 * interval->low) {
        return "too scattered for an interval";
    }
    return interval ? boundsText(*interval, unit) : "";
}

std::string Judgement::settle() const
{
    std::vector<std::string> remedies(obstacles.size());
    std::ranges::transform(obstacles, remedies.begin(), &Obstacle::remedy);
    return join(remedies, " ");
}

bool occurredIn(const Metric& metric, const Standing& standing)
{
    return metric.of(standing.pooled) &&
           (metric.unit() == Unit::Percent || standing.pooled.ops.contains(metric.operation()));
}

Judgement judge(const Requirement& requirement, const Standing& standing)
{
    const Metric& metric = *requirement.metric;
    Judgement judgement{.unit = metric.unit(), .simulated = standing.run().simulated()};
    if (isImported(standing.run())) {
        judgement.obstacles.push_back(
            {"not_run", "only imported", "An imported result cannot show it. Run the plan on this candidate."});
        return judgement;
    }
    if (!standing.run().counts()) {
        judgement.obstacles.push_back(whyIncomplete(standing.run()));
        return judgement;
    }
    const std::optional<WorstNodes> worst =
        requirement.ofWorstNode ? std::optional(worstNodesOf(standing, metric)) : std::nullopt;
    const Standing& measured = worst ? worst->standing : standing;
    if (!occurredIn(metric, standing) || measured.values(metric).empty()) {
        judgement.obstacles.push_back({"did_not_occur", "did not occur", whyAbsent(metric, standing.run())});
        return judgement;
    }
    judgement.value = metric.of(measured.pooled);
    judgement.lowerBound = measured.isLowerBound(metric) || (worst && worst->anyLowerBound);
    judgement.repeats = measured.values(metric);
    judgement.interval = meanOfRepeats(metric, judgement.repeats)->bounds;
    if (worst && worst->hosts.size() == 1 && standing.run().nodes.size() > 1) {
        judgement.host = *worst->hosts.begin();
    }
    decide(judgement, requirement, standing, measured);
    return judgement;
}

} // namespace fg

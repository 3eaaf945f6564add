#include "core/analysis/decision/claim_trial.h"

#include "core/analysis/decision/repeats_mean.h"
#include "core/analysis/decision/requirement_doubts.h"
#include "core/analysis/decision/vendor_units.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

/// A claim does not tell reads from writes, so here all are reads.
Interval asReads(const Interval& interval)
{
    Interval merged{.length = interval.length, .counters = interval.counters, .flow = interval.flow};
    for (const char* operation : {"read", "write"}) {
        if (const auto found = interval.ops.find(operation); found != interval.ops.end()) {
            merged.ops["read"].merge(found->second);
        }
    }
    return merged;
}

bool isOfMean(const ClaimedFigure& figure, const Claim& claim)
{
    return figure.unit == Unit::Nanoseconds && (claim.statistic.empty() || claim.statistic == "mean");
}

Metric metricOf(const ClaimedFigure& figure, const Claim& claim, const std::string& operation)
{
    // No metric is a mean. The median has its unit, and is a lower bound when much is unfinished, as it is.
    const std::string latency = isOfMean(figure, claim) ? "p50" : claim.statistic;
    return Metric::named(operation + '.' + (figure.unit == Unit::Nanoseconds ? latency : figure.name)).value();
}

/// All that would stand in the way of a requirement on the reads or on the writes.
std::vector<Doubt> allDoubtsOn(const ClaimedFigure& figure, const Claim& claim, const Standing& standing)
{
    std::vector<Doubt> doubts;
    for (const char* operation : {"read", "write"}) {
        if (standing.pooled.ops.contains(operation)) {
            std::ranges::move(doubtsOn(metricOf(figure, claim, operation), standing), std::back_inserter(doubts));
        }
    }
    std::vector<Result> merged;
    std::ranges::transform(standing.repeats, std::back_inserter(merged),
                           [](const Result& repeat) { return Result{.pooled = asReads(repeat.pooled)}; });
    if (std::optional<Doubt> few = fewSamplesIn(metricOf(figure, claim, "read"), Standing(std::move(merged)))) {
        doubts.push_back(std::move(*few));
    }
    return doubts;
}

/// What in the runs could overturn that result, or empty.
std::string doubtOnRuns(const ClaimedFigure& figure, const Claim& claim, const Standing& standing, bool reached)
{
    const bool isLatency = figure.unit == Unit::Nanoseconds;
    std::vector<std::string> briefs;
    for (const Doubt& doubt : allDoubtsOn(figure, claim, standing)) {
        if ((reached == isLatency ? doubt.mayBeHigher : doubt.mayBeLower) &&
            std::ranges::count(briefs, doubt.obstacle.brief) == 0) {
            briefs.push_back(doubt.obstacle.brief);
        }
    }
    // A claim's latency is one at its depth, which a requirement's is not.
    if (isLatency && std::ranges::count(standing.caveats(), "depth_not_reached", &Caveat::code) > 0) {
        briefs.emplace_back("depth not reached");
    }
    return briefs.empty() ? "" : fmt::format("In doubt: {}.", join(briefs, "; "));
}

/// What the claim leaves unsaid that could explain that result, or empty.
std::string doubtOnClaim(const Claim& claim, const Standing& standing, bool reached)
{
    if (reached && claim.load.cache.empty() && standing.run().lead().setting("cache") == "warm") {
        return "The run had a warm cache.";
    }
    const std::vector<std::string> unstated = claim.load.unstated();
    if (reached || unstated.empty()) {
        return "";
    }
    return fmt::format("The claim does not state its {}.",
                       unstated.size() > 3 ? "conditions" : listText(unstated, "or"));
}

void measure(ClaimedFigure& figure, const Claim& claim, const Standing& standing)
{
    const bool isMean = isOfMean(figure, claim);
    const Metric metric = metricOf(figure, claim, "read");
    const auto valueIn = [&](const Interval& interval) -> std::optional<double> {
        const Interval merged = asReads(interval);
        figure.lowerBound = figure.lowerBound || metric.isLowerBound(merged);
        const std::optional<double> value = metric.of(merged);
        return value && isMean ? std::optional<double>(merged.ops.at("read").latency.mean()) : value;
    };
    figure.measured = valueIn(standing.pooled);
    std::vector<double> values;
    for (const Result& repeat : standing.repeats) {
        if (const std::optional<double> value = valueIn(repeat.pooled)) {
            values.push_back(*value);
        }
    }
    if (const std::optional<Estimate> mean = meanOfRepeats(metric, values)) {
        figure.interval = mean->bounds;
    }
}

std::pair<ClaimOutcome, std::string> judge(const ClaimedFigure& figure, const Claim& claim, const Standing& standing)
{
    using enum ClaimOutcome;
    if (!figure.measured) {
        return {Untested, "The run did not measure it."};
    }
    if (!differencesFrom(claim, standing.run()).empty()) {
        return {OtherConditions, ""};
    }
    if (!figure.interval) {
        return {Unproven, "One repeat cannot show it."};
    }
    const bool isLatency = figure.unit == Unit::Nanoseconds;
    const double bar = figure.claimed * (isLatency ? 1 + claimRounding : 1 - claimRounding);
    if (figure.interval->low <= bar && bar <= figure.interval->high) {
        return {Unproven, "The repeats' interval covers it."};
    }
    const bool reached = (figure.interval->high < bar) == isLatency;
    if (reached && figure.lowerBound) {
        return {Unproven, "Work was left unfinished."};
    }
    if (std::string doubt = doubtOnRuns(figure, claim, standing, reached); !doubt.empty()) {
        return {Unproven, std::move(doubt)};
    }
    if (std::string doubt = doubtOnClaim(claim, standing, reached); !doubt.empty()) {
        return {Unproven, std::move(doubt)};
    }
    if (!reached && isLatency && claim.statistic.empty()) {
        return {Unproven, "The claim does not say which latency."};
    }
    return {reached ? Reached : NotReached, ""};
}

} // namespace

std::string_view nameOf(ClaimOutcome outcome)
{
    constexpr auto names =
        std::to_array<std::string_view>({"reached", "not reached", "unproven", "other conditions", "untested"});
    return names.at(static_cast<std::size_t>(outcome));
}

std::vector<ClaimedFigure> figuresOf(const Claim& claim, const Standing* standing)
{
    std::vector<ClaimedFigure> figures;
    const auto add = [&](const char* name, Unit unit, std::optional<double> claimed) {
        if (!claimed) {
            return;
        }
        ClaimedFigure figure{.name = name, .unit = unit, .claimed = *claimed};
        if (standing != nullptr) {
            measure(figure, claim, *standing);
            std::tie(figure.outcome, figure.why) = judge(figure, claim, *standing);
        }
        figures.push_back(std::move(figure));
    };
    add("iops", Unit::PerSecond, claim.iops);
    add("throughput", Unit::BytesPerSecond, claim.throughput);
    add("latency", Unit::Nanoseconds, claim.latency);
    return figures;
}

} // namespace fg

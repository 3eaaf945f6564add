#include "core/analysis/decision/claim_trial.h"

#include "core/analysis/decision/repeats_mean.h"
#include "core/analysis/decision/vendor_units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

/// A caveat after which a run cannot prove a claim, or cannot disprove it.
struct Doubt {
    std::string_view code;
    bool ifReached;
    bool ifShort;
    const char* why;
};

constexpr std::array doubts{
    Doubt{"not_mounted", true, true, "The candidate may not have been mounted."},
    Doubt{"cache_served", true, true, "The clients' cache served the reads."},
    Doubt{"unflushed_writes", true, false, "The writes were not flushed."},
    Doubt{"shrunk", true, false, "The dataset was shrunk."},
    Doubt{"cache_not_warm", false, true, "The cache was not warm."},
    Doubt{"client_bound", false, true, "The clients may have been the limit."},
    Doubt{"agent_late", false, true, "The clients sent their requests late."},
    Doubt{"depth_not_reached", false, true, "The clients did not reach the depth."},
    Doubt{"serialised_writes", false, true, "The clients wrote one at a time."},
};

/// Empty if nothing stands against that result.
std::string doubtOn(const Claim& claim, const Standing& standing, bool reached)
{
    const std::vector<Caveat> caveats = standing.caveats();
    for (const Doubt& doubt : doubts) {
        if ((reached ? doubt.ifReached : doubt.ifShort) &&
            std::ranges::find(caveats, doubt.code, &Caveat::code) != caveats.end()) {
            return doubt.why;
        }
    }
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

void measure(ClaimedFigure& figure, const Claim& claim, const Standing& standing)
{
    const bool isLatency = figure.unit == Unit::Nanoseconds;
    const bool isMean = isLatency && (claim.statistic.empty() || claim.statistic == "mean");
    // No metric is a mean. The median has its unit, and is a lower bound when much is unfinished, as it is.
    const std::string latency = isMean ? "p50" : claim.statistic;
    const Metric metric = Metric::named("read." + (isLatency ? latency : figure.name)).value();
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
    if (std::string doubt = doubtOn(claim, standing, reached); !doubt.empty()) {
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

#include "core/transfer/import_figures.h"

#include "core/measure/error.h"
#include "core/terms/metric_name.h"

#include <fmt/core.h>

#include <cmath>

namespace fg {
namespace {

void put(ReportedFigures& figures, const std::string& name, std::optional<double> value)
{
    if (!value || std::isnan(*value) || *value < 0) {
        return;
    }
    if (!isReportable(name, *value)) {
        throw BadInput(fmt::format("its {} of {:g} is out of range", name, *value));
    }
    figures.try_emplace(name, *value);
}

void putPercentile(ReportedFigures& figures, const std::string& operation, double percent, std::optional<double> value)
{
    if (const std::optional<MetricName> name = metricNamed(fmt::format("{}.p{:.6f}", operation, percent))) {
        put(figures, name->text(), value);
    }
}

/// What the ticks of a log tell of one operation.
struct Logged {
    bool counts = false;
    bool bytes = false;
    bool samples = true;
};

/// A tally cannot say that something is unknown.
Interval asReported(Interval tick, const std::map<std::string, Logged>& logged)
{
    ReportedFigures figures;
    for (const auto& [name, own] : logged) {
        put(figures, name + ".count", own.counts ? std::optional(tick.ops[name].count) : std::nullopt);
        put(figures, name + ".bytes", own.bytes ? std::optional(tick.ops[name].bytes) : std::nullopt);
    }
    Interval reported = reportedInterval(figures, tick.length);
    reported.tick = tick.tick;
    for (const auto& [name, own] : logged) {
        if (own.counts && own.samples) {
            addSamples(reported, name, tick.ops[name].latency);
        }
    }
    return reported;
}

} // namespace

ReportedFigures figuresOf(const ForeignOperations& operations)
{
    ReportedFigures figures;
    for (const auto& [name, operation] : operations) {
        put(figures, name + ".count", operation.count);
        put(figures, name + ".bytes", operation.bytes);
        put(figures, name + ".errors", operation.errors);
        put(figures, name + ".iops", operation.iops);
        put(figures, name + ".throughput", operation.bytesPerSecond);
        put(figures, name + ".mean", operation.mean);
        put(figures, name + ".max", operation.max);
        for (const auto& [percent, value] : operation.percentiles) {
            putPercentile(figures, name, percent, value);
        }
        // The tool's own figures stand, and its buckets fill in the rest.
        for (const double percent : {50.0, 90.0, 95.0, 99.0, 99.5, 99.9, 99.99, 100.0}) {
            if (const std::optional<Duration> value = operation.latency.percentile(percent)) {
                putPercentile(figures, name, percent, value->count());
            }
        }
        put(figures, name + ".mean", operation.latency.mean());
    }
    return figures;
}

ReportedFigures figuresOf(const ForeignRun& run)
{
    ReportedFigures figures = figuresOf(run.ops);
    put(figures, "gpu.stall", run.stallPercent);
    return figures;
}

std::vector<Interval> courseOf(const ForeignRun& run)
{
    std::vector<Interval> ticks;
    std::map<std::string, Logged> logged;
    for (const Interval& tick : run.ticks) {
        if (tick.tick != std::ssize(ticks) || tick.length <= 0ns || run.ticks.front().length < 1ms) {
            break;
        }
        ticks.push_back({.tick = tick.tick, .length = tick.length, .ops = tick.ops});
        for (const auto& [name, tally] : tick.ops) {
            Logged& own = logged[name];
            own.counts = own.counts || tally.count > 0;
            own.bytes = own.bytes || tally.bytes > 0;
            own.samples = own.samples && tally.latency.count() == tally.count + tally.unfinished;
        }
    }
    if (std::ranges::all_of(
            logged, [](const auto& each) { return each.second.counts && each.second.bytes && each.second.samples; })) {
        return ticks;
    }
    for (Interval& tick : ticks) {
        tick = asReported(std::move(tick), logged);
    }
    return ticks;
}

std::vector<Interval> tickOfTotals(const ForeignRun& run, Duration length)
{
    if (std::ranges::none_of(run.ops, [](const auto& each) { return each.second.latency.count() > 0; })) {
        return {};
    }
    Interval tick = reportedInterval(figuresOf(run), length);
    for (const auto& [name, operation] : run.ops) {
        if (operation.latency.count() > 0) {
            addSamples(tick, name, operation.latency);
        }
    }
    return {tick};
}

} // namespace fg

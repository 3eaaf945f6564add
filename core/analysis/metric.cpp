#include "core/analysis/metric.h"

#include "core/measure/units.h"
#include "core/record/bucket_facts.h"
#include "core/record/gpu_time.h"
#include "core/record/reported.h"
#include "core/terms/metric_name.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {

namespace {

constexpr std::string_view gpu = "gpu";
/// Stall is marked as a lower bound when the rest of a pause could add more than this.
constexpr double notablePoints = 1;

/// The operations whose metrics are not simply called "read p99" or "create rate".
struct Wording {
    std::string_view operation;
    std::string_view noun;
    /// What follows the statistic.
    std::string_view when;
    /// Its count follows from the plan, or from another's.
    bool hasRate = true;
    /// Its `max` is the time of a whole job.
    bool ofRanks = false;
};

constexpr std::array wordings{
    Wording{.operation = "save", .noun = "save", .hasRate = false, .ofRanks = true},
    Wording{.operation = "pause", .noun = "pause", .hasRate = false, .ofRanks = true},
    Wording{.operation = "restore", .noun = "restore", .ofRanks = true},
    Wording{.operation = "read_in_checkpoint", .noun = "read", .when = " in checkpoints", .hasRate = false},
    Wording{.operation = "read_between_checkpoints", .noun = "read", .when = " between checkpoints", .hasRate = false},
    Wording{.operation = "collective", .noun = "collective", .hasRate = false},
    Wording{.operation = firstByteSeries, .noun = "first byte", .hasRate = false},
    Wording{.operation = "command", .noun = "command"},
};

/// The number and the operation in "endpoint_2_read". Any other series has no number, and is its own operation.
std::pair<std::string_view, std::string_view> partsOf(std::string_view series)
{
    const std::size_t first = series.find('_');
    const std::size_t last = series.rfind('_');
    if (!repeatsOtherSeries(series) || first == last) {
        return {"", series};
    }
    return {series.substr(first + 1, last - first - 1), series.substr(last + 1)};
}

std::string whereOf(std::string_view series)
{
    const std::string_view endpoint = partsOf(series).first;
    return endpoint.empty() ? "" : fmt::format(" at endpoint {}", endpoint);
}

Wording wordingOf(std::string_view series)
{
    const std::string_view operation = partsOf(series).second;
    const auto* wording = std::ranges::find(wordings, operation, &Wording::operation);
    return wording != wordings.end() ? *wording : Wording{operation, operation};
}

bool movesData(std::string_view series)
{
    const std::string_view operation = partsOf(series).second;
    return operation == "read" || operation == "write";
}

/// A collective's bytes are what a node sent, and count over its own time, as in nccl-tests.
bool isBusBandwidth(const Metric& metric)
{
    return metric.operation() == "collective" && metric.unit() == Unit::BytesPerSecond;
}

std::optional<double> stallPercent(const Interval& interval, std::string_view statistic)
{
    const auto counted = [&](std::string_view name) {
        const auto found = interval.counters.find(name);
        return found == interval.counters.end() ? std::nullopt : std::optional(static_cast<double>(found->second));
    };
    const std::optional<double> busy = counted(busyCounterIn(interval));
    const std::optional<double> stall = counted(stallCounterIn(interval));
    if (!busy || !stall || *busy + *stall == 0) {
        return std::nullopt;
    }
    const double forCheckpoints = std::min(counted(checkpointStallCounter).value_or(0), *stall);
    double waited = *stall;
    if (statistic != "stall") {
        waited = statistic == "checkpoint_stall" ? forCheckpoints : *stall - forCheckpoints;
    }
    return 100 * waited / (*stall + *busy);
}

/// Whether paced work was still waiting to be sent at the end, and so much of it that it is no passing queue.
bool hasBacklog(const Tally& tally, const Flow& flow)
{
    return tally.service.count() > 0 && tally.unfinished > std::max(flow.inFlight, enoughSamplesBeyond) &&
           100 * tally.unfinished > tally.latency.count();
}

} // namespace

std::span<const Metric::Statistic> Metric::statistics()
{
    static const std::vector<Statistic> table = [] {
        std::vector<Statistic> all;
        all.reserve(usualStatistics().size());
        for (const auto& [name, label, unit, percentile] : usualStatistics()) {
            all.push_back({name, label, unit, percentile});
        }
        return all;
    }();
    return table;
}

std::optional<Metric> Metric::named(std::string_view name)
{
    const std::optional<MetricName> known = metricNamed(name);
    if (!known) {
        return std::nullopt;
    }
    const StatisticName& statistic = known->statistic;
    return Metric(known->operation, {statistic.name, statistic.label, statistic.unit, statistic.percentile});
}

std::vector<Metric> Metric::allIn(const Interval& interval)
{
    std::vector<Metric> metrics;
    const bool checkpoints =
        interval.counters.contains(checkpointStallCounter) || interval.counters.contains(checkpointActiveCounter);
    for (const Statistic& statistic : statistics()) {
        if (statistic.unit == Unit::Percent &&
            (stallPercent(interval, statistic.name) || reportedFigure(interval, "gpu.stall")) &&
            (checkpoints || statistic.name == "stall")) {
            metrics.push_back(Metric(gpu, statistic));
        }
    }
    for (const auto& [operation, tally] : interval.ops) {
        for (const Statistic& statistic : statistics()) {
            // One candidate's endpoints say nothing of another's, and a first byte has only a time.
            const bool repeats =
                repeatsOtherSeries(operation) && (operation != firstByteSeries || statistic.unit != Unit::Nanoseconds);
            if (statistic.unit != Unit::Percent && !repeats) {
                metrics.push_back(Metric(operation, statistic));
            }
        }
    }
    return metrics;
}

std::string Metric::name() const
{
    return (operation_ + '.').append(statistic_.name);
}

std::string Metric::label() const
{
    if (unit() == Unit::Percent) {
        return statistic_.label + ", emulated";
    }
    return phrase() + (statistic() == "max" && wordingOf(operation_).ofRanks ? ", slowest rank" : "");
}

std::string Metric::phrase() const
{
    std::string_view what = statistic_.label;
    if (unit() == Unit::Percent) {
        return std::string("emulated ").append(what);
    }
    if (isBusBandwidth(*this)) {
        return "bus bandwidth";
    }
    const Wording wording = wordingOf(operation_);
    if (statistic() == "max" && wording.ofRanks) {
        what = "time";
    } else if (unit() == Unit::PerSecond && !movesData(operation_)) {
        what = "rate";
    }
    return std::string(wording.noun).append(" ").append(what).append(wording.when).append(whereOf(operation_));
}

std::string operationLabel(std::string_view operation)
{
    const Wording wording = wordingOf(operation);
    return std::string(wording.noun).append(wording.when).append(whereOf(operation));
}

bool Metric::lowerIsBetter() const
{
    return unit() == Unit::Nanoseconds || unit() == Unit::Percent;
}

bool Metric::meansSomething() const
{
    if (unit() == Unit::BytesPerSecond) {
        return movesData(operation_) || isBusBandwidth(*this);
    }
    return unit() != Unit::PerSecond || wordingOf(operation_).hasRate;
}

const Tally* Metric::tallyIn(const Interval& interval) const
{
    const auto found = interval.ops.find(operation_);
    return found == interval.ops.end() ? nullptr : &found->second;
}

std::optional<double> Metric::of(const Interval& interval) const
{
    if (isReported(interval)) {
        return reportedFigure(interval, name());
    }
    if (interval.length <= 0ns) {
        return std::nullopt;
    }
    if (unit() == Unit::Percent) {
        return stallPercent(interval, statistic());
    }
    const Tally* tally = tallyIn(interval);
    if (unit() == Unit::Nanoseconds) {
        const auto latency = tally != nullptr ? tally->latency.percentile(statistic_.percentile) : std::nullopt;
        return latency ? std::optional(static_cast<double>(latency->count())) : std::nullopt;
    }
    if (isBusBandwidth(*this)) {
        const double seconds = tally != nullptr ? static_cast<double>(tally->latency.sum()) / 1e9 : 0;
        return seconds > 0 ? std::optional(static_cast<double>(tally->bytes) / seconds) : std::nullopt;
    }
    // The time was measured, so no operation means a rate of zero and not a gap.
    if (tally == nullptr) {
        return 0;
    }
    const auto own = interval.counters.find(ownTimeCounter);
    const Duration time = own == interval.counters.end() ? interval.length : Duration(own->second);
    return static_cast<double>(unit() == Unit::PerSecond ? tally->count : tally->bytes) / toSeconds(time);
}

std::optional<double> Metric::withRestOfPause(const Interval& interval) const
{
    const std::optional<double> value = of(interval);
    const auto pauses = interval.ops.find("pause");
    if (!value || unit() != Unit::Percent || statistic() == "data_stall" || pauses == interval.ops.end() ||
        pauses->second.unfinished == 0) {
        return value;
    }
    // Without whole checkpoints, nothing tells how long one takes.
    const auto saves = interval.ops.find("save");
    if (saves == interval.ops.end() || saves->second.count < pauses->second.unfinished) {
        return 100;
    }
    const Duration longest = std::max(saves->second.latency.max(), pauses->second.latency.max());
    const double rest = static_cast<double>(pauses->second.unfinished) * static_cast<double>(longest.count());
    const double all = static_cast<double>(interval.counters.find(busyCounterIn(interval))->second) +
                       static_cast<double>(interval.counters.find(stallCounterIn(interval))->second);
    return ((*value * all) + (100 * rest)) / (all + rest);
}

std::optional<double> valueOf(std::string_view metric, const Interval& interval)
{
    const std::optional<Metric> known = Metric::named(metric);
    return known ? known->of(interval) : std::nullopt;
}

std::string Metric::text(const Interval& interval) const
{
    const std::optional<double> value = of(interval);
    if (!value) {
        return "–";
    }
    return (isLowerBound(interval) ? "≥ " : "") + format(*value, unit());
}

bool Metric::hasFewSamples(const Interval& interval) const
{
    const Tally* tally = tallyIn(interval);
    if (tally == nullptr || unit() != Unit::Nanoseconds || statistic_.percentile >= 100) {
        return false;
    }
    if (isReported(interval)) {
        const std::optional<std::uint64_t> count = amountIn(interval, operation_, "count");
        return count && of(interval) &&
               static_cast<double>(*count) * (100 - statistic_.percentile) / 100 < enoughSamplesBeyond;
    }
    return tally->latency.samplesBeyond(statistic_.percentile) < enoughSamplesBeyond;
}

bool Metric::isLowerBound(const Interval& interval) const
{
    if (unit() == Unit::Percent) {
        return withRestOfPause(interval).value_or(0) > of(interval).value_or(0) + notablePoints;
    }
    const Tally* tally = tallyIn(interval);
    if (tally == nullptr || unit() != Unit::Nanoseconds || tally->unfinished == 0) {
        return false;
    }
    // The whole distribution would then have gone on rising for as long as the run did.
    if (hasBacklog(*tally, interval.flow)) {
        return true;
    }
    // Every run ends with its depth in flight. That matters when those are old enough to rank up here, or so many that
    // the percentile would be clearly higher if they all ranked above it.
    const Histogram& latency = tally->latency;
    const Duration value = latency.percentile(statistic_.percentile).value_or(0ns);
    const double share = 100 * static_cast<double>(tally->unfinished) / static_cast<double>(latency.count());
    return (tally->unfinished > latency.samplesBeyond(statistic_.percentile) && interval.flow.oldest >= value) ||
           (share > 5 && latency.percentile(statistic_.percentile + share) > value + (value / 2));
}

} // namespace fg

#include "core/analysis/metric.h"

#include "core/measure/units.h"

#include <array>

namespace fg {

struct Metric::Statistic {
    std::string_view name;
    std::string_view label;
    Unit unit;
    double percentile = 0;
};

namespace {

constexpr std::string_view gpu = "gpu";

std::optional<double> stallPercent(const Interval& interval)
{
    const auto busy = interval.counters.find(gpuBusyCounter);
    const auto stall = interval.counters.find(gpuStallCounter);
    if (busy == interval.counters.end() || stall == interval.counters.end()) {
        return std::nullopt;
    }
    if (busy->second + stall->second == 0) {
        return std::nullopt;
    }
    const auto waited = static_cast<double>(stall->second);
    return 100 * waited / (waited + static_cast<double>(busy->second));
}

} // namespace

std::span<const Metric::Statistic> Metric::statistics()
{
    static constexpr std::array table{
        Statistic{"p50", "p50", Unit::Nanoseconds, 50},
        Statistic{"p95", "p95", Unit::Nanoseconds, 95},
        Statistic{"p99", "p99", Unit::Nanoseconds, 99},
        Statistic{"p99.9", "p99.9", Unit::Nanoseconds, 99.9},
        Statistic{"max", "max", Unit::Nanoseconds, 100},
        Statistic{"iops", "IOPS", Unit::PerSecond},
        Statistic{"throughput", "throughput", Unit::BytesPerSecond},
        Statistic{"stall", "stall, emulated", Unit::Percent},
    };
    return table;
}

std::optional<Metric> Metric::named(std::string_view name)
{
    const std::size_t dot = name.find('.');
    const std::string_view operation = name.substr(0, dot);
    for (const Statistic& statistic : statistics()) {
        if (name.substr(dot + 1) == statistic.name && dot != std::string_view::npos &&
            (operation == gpu) == (statistic.unit == Unit::Percent)) {
            return Metric(operation, statistic);
        }
    }
    return std::nullopt;
}

std::vector<Metric> Metric::allIn(const Interval& interval)
{
    std::vector<Metric> metrics;
    if (stallPercent(interval)) {
        metrics.push_back(Metric(gpu, statistics().back()));
    }
    for (const auto& [operation, tally] : interval.ops) {
        for (const Statistic& statistic : statistics().first(statistics().size() - 1)) {
            metrics.push_back(Metric(operation, statistic));
        }
    }
    return metrics;
}

std::string Metric::name() const
{
    return (operation_ + '.').append(statistic_->name);
}

std::string Metric::label() const
{
    return (operation_ == gpu ? "GPU " : operation_ + ' ').append(statistic_->label);
}

std::string_view Metric::statistic() const
{
    return statistic_->name;
}

Unit Metric::unit() const
{
    return statistic_->unit;
}

bool Metric::lowerIsBetter() const
{
    return unit() == Unit::Nanoseconds || unit() == Unit::Percent;
}

const Tally* Metric::tallyIn(const Interval& interval) const
{
    const auto found = interval.ops.find(operation_);
    return found == interval.ops.end() ? nullptr : &found->second;
}

std::optional<double> Metric::of(const Interval& interval) const
{
    if (interval.length <= 0ns) {
        return std::nullopt;
    }
    if (unit() == Unit::Percent) {
        return stallPercent(interval);
    }
    const Tally* tally = tallyIn(interval);
    if (unit() == Unit::Nanoseconds) {
        const auto latency = tally != nullptr ? tally->latency.percentile(statistic_->percentile) : std::nullopt;
        return latency ? std::optional(static_cast<double>(latency->count())) : std::nullopt;
    }
    // The time was measured, so no operation means a rate of zero and not a gap.
    if (tally == nullptr) {
        return 0;
    }
    return static_cast<double>(unit() == Unit::PerSecond ? tally->count : tally->bytes) / toSeconds(interval.length);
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
    return tally != nullptr && unit() == Unit::Nanoseconds && statistic_->percentile < 100 &&
           tally->latency.samplesBeyond(statistic_->percentile) < enoughSamplesBeyond;
}

bool Metric::isLowerBound(const Interval& interval) const
{
    const Tally* tally = tallyIn(interval);
    if (tally == nullptr || unit() != Unit::Nanoseconds || tally->unfinished == 0) {
        return false;
    }
    // Every run ends with its depth in flight. That matters when those are old enough to rank up here, or so many that
    // the percentile would be clearly higher if they all ranked above it.
    const Histogram& latency = tally->latency;
    const Duration value = latency.percentile(statistic_->percentile).value_or(0ns);
    const double share = 100 * static_cast<double>(tally->unfinished) / static_cast<double>(latency.count());
    return (tally->unfinished > latency.samplesBeyond(statistic_->percentile) && interval.flow.oldest >= value) ||
           (share > 5 && latency.percentile(statistic_->percentile + share) > value + (value / 2));
}

} // namespace fg

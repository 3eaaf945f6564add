#pragma once

#include "core/record/interval.h"

#include <vector>

namespace fg {

/// A figure that can be read from an interval: "read.p99", "write.throughput", "gpu.stall".
class Metric {
public:
    /// Any percentile above 0 will do, with up to six decimals: "read.p75", "read.p99.95". "p100" is "max".
    static std::optional<Metric> named(std::string_view name);
    /// Every metric of every operation that occurred, stall if there were GPUs, and its parts if they wrote
    /// checkpoints.
    static std::vector<Metric> allIn(const Interval& interval);

    [[nodiscard]] std::string name() const;
    /// "read p99", "GPU stall, emulated", "save time, slowest rank".
    [[nodiscard]] std::string label() const;
    /// The same within a sentence: "emulated GPU stall", "save time".
    [[nodiscard]] std::string phrase() const;
    [[nodiscard]] const std::string& operation() const { return operation_; }
    /// "p99", "iops".
    [[nodiscard]] const std::string& statistic() const { return statistic_.name; }
    [[nodiscard]] Unit unit() const { return statistic_.unit; }
    [[nodiscard]] bool lowerIsBetter() const;
    /// False for the throughput of a step, or the rate of pauses: there is a number, but no candidate is better for it.
    [[nodiscard]] bool meansSomething() const;

    /// None when it is not known.
    [[nodiscard]] std::optional<double> of(const Interval& interval) const;
    /// "1.90 ms"; "≥ 1.90 s" for a lower bound; "–" when it is not known.
    [[nodiscard]] std::string text(const Interval& interval) const;
    /// Whether it is a percentile with under ten samples beyond it.
    [[nodiscard]] bool hasFewSamples(const Interval& interval) const;
    /// Whether unfinished work, had it been waited for, could have moved it up by more than a sample or two.
    [[nodiscard]] bool isLowerBound(const Interval& interval) const;
    /// What stall could have come to, had the run gone on until a checkpoint that held the GPUs at its end was done.
    /// Otherwise the same as `of`.
    [[nodiscard]] std::optional<double> withRestOfPause(const Interval& interval) const;

private:
    struct Statistic {
        std::string name;
        std::string label;
        Unit unit = Unit::Nanoseconds;
        double percentile = 0;
    };
    Metric(std::string_view operation, Statistic statistic) : operation_(operation), statistic_(std::move(statistic)) {}
    static std::span<const Statistic> statistics();
    [[nodiscard]] const Tally* tallyIn(const Interval& interval) const;

    std::string operation_;
    Statistic statistic_;
};

/// None when the name is no metric's, or the value is not known.
std::optional<double> valueOf(std::string_view metric, const Interval& interval);

/// For people: "read", "read in checkpoints".
std::string operationLabel(std::string_view operation);

/// In the totals of a single save or restore: its own time, over which rates are then taken.
inline constexpr std::string_view ownTimeCounter = "checkpoint.own_ns";

/// A percentile is marked when fewer samples than this lie beyond it.
inline constexpr std::uint64_t enoughSamplesBeyond = 10;

} // namespace fg

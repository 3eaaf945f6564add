#pragma once

#include "core/analysis/standing.h"

namespace fg {

/// A figure pooled over nodes and repeats, with the lowest and the highest repeat.
struct Spread {
    double pooled = 0;
    double least = 0;
    double most = 0;
};

/// One candidate at one value of a sweep.
struct CurvePoint {
    /// Its place among the sweep's values.
    std::size_t value = 0;
    std::size_t repeats = 0;
    Spread throughput;
    Spread iops;
    /// Nanoseconds.
    Spread p99;
    double meanLatency = 0;
    /// Kleinrock's power: throughput over mean latency.
    Spread power;
    /// Both are of p99.
    bool fewSamples = false;
    bool lowerBound = false;
    /// "gpu03: 4.10 ms". Empty for a single node.
    std::string worstThroughput;
    std::string worstP99;
    /// Bytes, or else operations, per second.
    Unit throughputUnit = Unit::BytesPerSecond;

    /// "1.90 ms", or "≥ 1.90 s" for a lower bound.
    [[nodiscard]] std::string p99Text() const;
    /// "1.85 to 1.97 ms", of one of its spreads. Empty with one repeat.
    [[nodiscard]] std::string rangeText(const Spread& spread, Unit unit) const;
};

/// The name under which a sweep pools reads and writes, when it has both.
inline constexpr std::string_view bothOperations = "read and write";

/// None unless the runs are complete and have a latency for `operation`. Where that moves no data itself, as a query
/// does not, throughput is the rate that the kind is shown with.
std::optional<CurvePoint> curvePoint(std::size_t value, Standing standing, const std::string& operation);

struct Knee {
    enum class State : std::uint8_t { Found, NotReached, AtOrBeforeFirst, TooFewValues, NotALoad, NullEngine };

    State state = State::TooFewValues;
    /// Places among the curve's points. The first is that of the greatest power, or without a knee that of the highest
    /// throughput. The others span every point whose best repeat equals or beats that one's worst,
    /// or that has both more throughput and a lower p99.
    std::size_t point = 0;
    std::size_t from = 0;
    std::size_t to = 0;

    /// Whether the rule applied, though the knee may lie beyond either end.
    [[nodiscard]] bool sought() const { return state <= State::AtOrBeforeFirst; }
};

/// "found", "not_reached", ...
std::string_view nameOf(Knee::State state);

/// The knee is the load with the greatest throughput per mean latency. `points` rise along `key`.
Knee findKnee(std::span<const CurvePoint> points, std::string_view key, bool nullEngine);

struct Curve {
    std::string candidate;
    bool simulated = false;
    /// Rising. A value without complete runs has no point.
    std::vector<CurvePoint> points;
    Knee knee;
};

/// Where the knees lie, or why there are none.
std::string kneeFinding(std::span<const Curve> curves, std::string_view key, std::span<const std::string> values);

} // namespace fg

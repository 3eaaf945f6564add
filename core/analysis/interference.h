#pragma once

#include "core/analysis/decision/requirement_scope.h"

// What it costs a workload to run beside others: in a scenario, or as a member of a mix.
namespace fg {

/// The same candidate's runs alone, on the same nodes. For what a scenario measures, these are the scenario's other
/// half. Null if there are none, or if the run had no company.
const Entry* aloneOf(const Run& member, std::span<const MatchedSet> sets);

/// What the other workload of a scenario got done meanwhile.
struct Neighbour {
    /// What tells how much it could have had.
    enum class Yardstick : std::uint8_t { None, AskedRate, Alone, Rival };

    /// Whether the measured workload may owe its peace to this one's loss.
    [[nodiscard]] bool wasHeldBack() const;

    Metric rate;
    const Standing* beside = nullptr;
    /// Null unless it also ran alone on the same nodes.
    const Standing* alone = nullptr;
    /// The one by which it got least, and its share of that.
    Yardstick yardstick = Yardstick::None;
    double share = 1;
    /// The candidate on which it got most, where that is the yardstick.
    std::string rival;
};

/// One candidate's part.
struct Exposure {
    [[nodiscard]] const std::string& candidate() const { return beside->run().candidate; }
    /// Beside, against alone.
    [[nodiscard]] Contrast change(const Metric& metric) const { return contrast(metric, *alone, *beside); }
    /// Above 1 for a loss and below it for a gain, whatever the metric. None where either value is unknown.
    [[nodiscard]] std::optional<double> loss(const Metric& metric) const;

    const Standing* alone = nullptr;
    const Standing* beside = nullptr;
    /// None in a mix, where each member is measured in its own right.
    std::optional<Neighbour> neighbour;
};

/// One workload in company at one scale, on each candidate that has complete runs both there and alone.
struct Interference {
    [[nodiscard]] const Metric& governing() const { return metrics.front(); }
    /// Null if the governing metric is known on none.
    [[nodiscard]] const Exposure* leastHurt() const;

    /// These two are empty for a mix.
    std::string scenario;
    std::string beside;
    std::string workload;
    const MatchedSet* set = nullptr;
    /// Those to show, the governing one first. The two below are among them.
    std::vector<Metric> metrics;
    Metric tail;
    Metric rate;
    std::vector<Exposure> exposures;
    /// The candidates that began it and lack a complete run of one half.
    std::vector<std::string> incomplete;
};

/// They point into `sets`, and into what `standingsOf` keeps. A scenario is there even without any exposure.
std::vector<Interference> findInterference(std::span<const MatchedSet> sets, const StandingsOf& standingsOf);

/// Whether company costs `candidate` more than it costs `baseline`: the ratio of their ratios, or for stall the
/// difference of their differences, with Welch's interval over all four sets of repeats.
Contrast contrastOfChanges(const Metric& metric, const Exposure& baseline, const Exposure& candidate);

} // namespace fg

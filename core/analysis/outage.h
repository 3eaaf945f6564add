#pragma once

#include "core/analysis/outage_gaps.h"
#include "core/analysis/outage_rates.h"
#include "core/record/fault_facts.h"

namespace fg {

/// What a run that tests failure recorded, from the end of its warm-up to the end of its load.
struct Course {
    StoredFault fault;
    /// For each node. In a slim copy, one stretch each.
    std::vector<std::vector<Stretch>> nodes;
    /// These two are of all nodes together, and empty where a slim copy lacks the single ticks.
    std::vector<Stretch> pool;
    std::vector<TickRate> rates;
    /// In all that time.
    std::uint64_t errors = 0;
};

/// What the fault did in one run.
struct Disruption {
    /// For an operator's fault, its first trace; without any, the cue.
    RunTime start{};
    /// The longest time in which any one node completed nothing, and that node's place in the run.
    Duration outage{};
    std::size_t node = 0;
    /// Some node was still waiting when the run ended, so the outage is a lower bound.
    bool outageIsOpen = false;
    /// The same before the fault, and whether the outage is clearly longer.
    Duration usualGap{};
    bool outageStandsOut = false;
    std::uint64_t errors = 0;
    std::uint64_t errorsBefore = 0;

    /// Throughput before the fault. Without it, nothing below is known.
    std::optional<double> formerLevel;
    /// Over which throughput is averaged, and whether even that was steady before the fault.
    Duration window{};
    bool wasSteady = true;
    /// How far it fell, as a share of the former level.
    double dip = 0;
    /// From the start until it holds, and every node is back. None when that never came.
    std::optional<Duration> recovery;
    /// From the start until the run's end.
    Duration watched{};
    /// None without an objective, and when the run cannot tell.
    std::optional<bool> met;

    [[nodiscard]] bool leftTrace() const { return outageStandsOut || errors > 0 || dip > 1 - recoveredShare; }
    [[nodiscard]] bool neverRecovered() const { return formerLevel && !recovery; }
};

Disruption disruptionIn(const Course& course);

/// Each figure from the repeat in which it is worst, but for the errors, which are added up. There is at least one.
/// The objective is met only if it is in all.
Disruption worstOf(std::span<const Disruption> repeats);

} // namespace fg

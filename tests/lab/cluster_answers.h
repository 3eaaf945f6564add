#pragma once

#include "core/measure/quantity.h"

#include <string>
#include <vector>

// Runs of the real `feedgauge` on a Network whose right answers are known. Tests and the bench judge the same figures,
// with different tolerances. Rates are in bytes per second.

namespace fg::lab {

struct Bend {
    int nodes = 0;
    /// Which cap binds, and what it leaves each node.
    std::string bound;
    double expected = 0;
    double perNode = 0;
    double efficiencyPercent = 0;
    std::size_t stragglers = 0;
};

/// One, two, three and six nodes, in two racks of three.
std::vector<Bend> measureBends(Duration duration);

struct Straggling {
    static constexpr double cap = 2e6;
    static constexpr const char* capped = "node3";

    std::vector<std::string> named;
    double rateOfFirstNamed = 0;
    /// What `feedgauge compare` prints.
    std::string text;
};

/// Four nodes, of which one has a quarter of the others' bandwidth.
Straggling measureStraggling(Duration duration);

struct Start {
    /// From the first node's first request to the last node's, by the appliance's log.
    Duration spread{};
    /// As stored for each node.
    std::vector<Duration> uncertainties;
};

/// Runs on four nodes whose clocks are days apart.
std::vector<Start> measureStarts(int runs);

} // namespace fg::lab

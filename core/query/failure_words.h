#pragma once

#include "core/query/failures.h"

namespace fg {

/// As a plan would give it: "10 s", "500 ms".
std::string plannedText(Duration time);
/// "3.02 s", or "≥ 3.02 s" when a node was still waiting at the end.
std::string outageText(const Disruption& disruption);
/// "has an outage of 3.02 s and recovers in 4.00 s".
std::string fateOf(const Disruption& worst);
/// Each candidate's fate, and who misses the objective. Of many candidates, it names the quickest and the slowest.
std::string findingOf(const FailureTest& test);

} // namespace fg

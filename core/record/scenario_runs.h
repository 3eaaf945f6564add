#pragma once

#include "core/record/run.h"
#include "core/record/scenario_facts.h"

namespace fg {

/// A scenario.* fact of a run as splitMixes() gives it. Empty for a run of no scenario.
inline std::string scenarioFact(const Run& run, std::string_view name)
{
    return run.nodes.empty() ? std::string() : run.nodes.front().fact(name);
}

/// Such a run has a plain workload's settings, but was disturbed on purpose or had only some of the nodes.
inline bool inScenario(const Run& run)
{
    return !scenarioFact(run, fact::scenarioPart).empty();
}

} // namespace fg

#pragma once

#include "core/plan/plan.h"

#include <set>

namespace fg {

/// This machine's static agent. Throws Error if it is not there.
std::filesystem::path agentProgram();

/// The hosts that load a bucket or real GPUs, which takes the dynamic agent.
std::set<std::string, std::less<>> hostsForDynamicAgent(const Plan& plan);

} // namespace fg

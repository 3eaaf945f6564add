#pragma once

#include "core/plan/plan.h"

// What people are told of a plan before it runs.
namespace fg {

/// For each scenario, its failure or its half with the neighbour.
std::vector<const NamedWorkload*> scenariosOf(const Plan& plan);

/// "beside bulk writes on gpu05, gpu06", "by hand at 20s for 10s, to recover within 30s".
std::string conditionsText(const Plan& plan, const ScenarioPart& part);

/// "ssh", "slurm, job 1234, via login1".
std::string reachText(const Node& node);

/// The first three and the last.
std::string hostsText(const Plan& plan, std::span<const std::size_t> nodes);

/// A sentence for each scale at which the candidates' runs cannot match, as their numbers of nodes differ.
std::vector<std::string> unevenScales(const Plan& plan);

} // namespace fg

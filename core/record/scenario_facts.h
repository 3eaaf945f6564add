#pragma once

#include <string_view>

// The workbench gives these to every node and stream of a scenario's runs. No agent may supply them.
namespace fg::fact {

inline constexpr std::string_view scenarioPrefix = "scenario.";
inline constexpr const char* scenarioName = "scenario.name";
/// One of the three below.
inline constexpr const char* scenarioPart = "scenario.part";
inline constexpr const char* partAlone = "alone";
inline constexpr const char* partBeside = "beside";
inline constexpr const char* partFailure = "failure";
/// As the plan names them.
inline constexpr const char* scenarioWorkload = "scenario.workload";
inline constexpr const char* scenarioBeside = "scenario.beside";
/// Only on a node that has no part in the stream.
inline constexpr const char* scenarioIdle = "scenario.idle";

} // namespace fg::fact

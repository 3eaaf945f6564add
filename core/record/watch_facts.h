#pragma once

// What watching itself adds to a node's profile.
namespace fg::fact {

/// Equal on nodes that run on one kernel, and so see each other's traffic. It changes when the machine restarts.
inline constexpr const char* machineId = "machine.id";
/// Present when the probes read a folder that stands in for the system, so that what they give is simulated.
inline constexpr const char* simulatedRoot = "simulated.root";

/// In what was not collected: the node as a whole gave nothing, or stopped early.
inline constexpr const char* wholeNode = "telemetry";

} // namespace fg::fact

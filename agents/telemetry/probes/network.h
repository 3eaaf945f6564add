#pragma once

#include "agents/telemetry/probe.h"
#include "agents/telemetry/probes/network_stack.h"

namespace fg {

/// The network probe, over the files under `root` and what `stack` says.
std::unique_ptr<Probe> openNetworkProbeOver(const std::string& root, std::unique_ptr<NetworkStack> stack);

} // namespace fg

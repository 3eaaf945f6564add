#pragma once

#include "agents/probes/storage_stack.h"
#include "agents/telemetry/probe.h"

namespace fg {

/// Whether all the node's devices matter, and not only those under a candidate's path.
inline bool watchesAllDevices(const ProbeScene& scene)
{
    return scene.isServer || scene.path.empty();
}

/// The layers that the probes of drives look at: those under the path, or else the node's drives, with the multipath
/// devices in place of their paths.
std::vector<Layer> watchedLayers(const ProbeScene& scene);

} // namespace fg

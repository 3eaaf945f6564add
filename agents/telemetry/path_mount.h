#pragma once

#include "agents/probes/mounts.h"
#include "agents/telemetry/probe.h"

namespace fg {

/// Those of the node.
std::vector<Mount> mountsOf(const ProbeScene& scene);
/// The one that the candidate's path lies on, through any links. Throws Error unless its type starts with `type`, of
/// which `title` is the name for people.
Mount mountOfPath(const ProbeScene& scene, std::string_view type, const char* title);

} // namespace fg

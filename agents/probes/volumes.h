#pragma once

#include "agents/probes/mounts.h"
#include "core/record/volume_facts.h"

#include <span>

namespace fg {

/// The node's mounts that a second mount elsewhere would destroy, once for each name of their volume. A volume that
/// nothing tells from another machine's is left out. `root` stands before /sys, /proc and /dev.
std::vector<VolumeMount> exclusiveMounts(const std::string& root);

Facts volumeFacts(std::span<const VolumeMount> mounts);

} // namespace fg

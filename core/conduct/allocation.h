#pragma once

#include "core/conduct/conduct.h"

namespace fg {

/// For the nodes of which a Slurm job has so little that the figures would show that, and not the storage.
std::vector<std::string> allocationWarnings(std::span<const Finding> findings);

} // namespace fg

#pragma once

#include "agents/loaded/gpu/gpu_engine.h"

namespace fg {

/// Moves a little between a file in `home` and a GPU, in the directions that the workload does, and leaves nothing
/// behind. Throws Error if that fails, or already shows that `require_direct` will not be met.
void tryGpuTransfer(GpuEngines& engines, const Needs& needs, bool direct, const Folder& home);

} // namespace fg

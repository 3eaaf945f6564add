#pragma once

namespace fg {

/// Has the probe `gpus` ask NVML. Call it before any thread starts. It loads nothing yet.
void addNvml();

} // namespace fg

#pragma once

#include "agents/telemetry/probe.h"

namespace fg {

/// The probe `gpus` by NVML or, where that does not load or start, by nvidia-smi.
std::unique_ptr<Probe> openNvmlProbe(const ProbeScene& scene);

} // namespace fg

#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

/// Whether the engine of this name reads into GPU memory, and writes from it.
constexpr bool isGpuEngine(std::string_view engine)
{
    return engine == "cuda" || engine == "cufile";
}

/// Whether a run needs the CUDA driver, and so the dynamic agent.
inline bool usesRealGpus(const WorkloadSettings& settings)
{
    return settings.isOn("real_gpus") || (settings.isSet("engine") && isGpuEngine(settings.choice("engine")));
}

} // namespace fg

#pragma once

#include "core/settings/workload_settings.h"
#include "workloads/workload.h"

namespace fg {

struct EngineChoice {
    std::string name;
    /// Why "auto" did not get the best engine.
    std::string fallbackReason;
};

/// Resolves "auto", alike for every candidate. Throws Error when the settings need an engine that is not to be had.
EngineChoice chooseEngine(const WorkloadSettings& settings, const Workloads& workloads);

/// Reads the start of a file that is open with O_DIRECT.
bool canBePolled(int file);
Error pollingError(const std::string& path);

} // namespace fg

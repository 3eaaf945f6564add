#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

WorkloadKind commandKind();

inline bool isCommand(const WorkloadSettings& settings)
{
    return settings.kind().name == "command";
}

/// The line for `sh`.
std::string commandLine(const WorkloadSettings& command);
/// Whether its figures are those that nccl-tests print, so that it fails without them.
bool expectsNcclTests(const WorkloadSettings& command);

} // namespace fg

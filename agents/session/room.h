#pragma once

#include "agents/probes/mounts.h"
#include "workloads/workload.h"

namespace fg {

// Each throws Error when what is asked cannot fit, before anything has been written or allocated.

void requireSpace(const FileSystem& system, const std::string& path, Bytes bytes, std::uint64_t files);
/// `least` is the unit of O_DIRECT at `path`.
void requireAlignment(const Needs& needs, Bytes least, const std::string& path);
void requireMemory(const Workloads& workloads);

} // namespace fg

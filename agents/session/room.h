#pragma once

#include "agents/data/folder.h"
#include "agents/probes/mounts.h"
#include "core/measure/error.h"
#include "core/settings/footprints.h"
#include "core/settings/size_keys.h"
#include "workloads/workload.h"

namespace fg {

// Each throws Error when what is asked cannot fit, before anything has been written or allocated.

void requireSpace(const FileSystem& system, const std::string& path, Amount datasets, const SizeKeys& keys);
/// For a run's own files, beside datasets that are still to be written there.
void requireScratchSpace(const Folder& folder, Amount scratch, Amount datasets = {});
/// `least` is the unit of O_DIRECT at `path`.
void requireAlignment(const Needs& needs, Bytes least, const std::string& path);
void requireMemory(const Workloads& workloads);

Error directError(const std::string& path);

} // namespace fg

#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

/// What each rank of a `checkpoint` workload saves or restores, in whole pages.
Bytes rankShard(const WorkloadSettings& checkpoint, std::uint64_t nodes);

} // namespace fg

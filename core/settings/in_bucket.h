#pragma once

#include "core/settings/workload_settings.h"

#include <optional>

namespace fg {

/// Why a bucket cannot run a workload, as "KEY: cause. Next step." None if it can.
std::optional<SettingError> whyNotInBucket(const WorkloadSettings& settings);

} // namespace fg

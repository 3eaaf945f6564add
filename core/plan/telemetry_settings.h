#pragma once

#include "core/settings/setting.h"

#include <span>

namespace fg {

inline constexpr std::size_t mostEndpoints = 16;
inline constexpr std::size_t mostMetricsOfAnEndpoint = 48;

/// The keys of [telemetry] that hold one value: probes, every and sudo.
std::span<const Setting> telemetrySettings();
const Setting& queueLimitSetting();

} // namespace fg

#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

/// The most operations that one node may have in flight: the thread-pool engine needs a thread for each.
inline constexpr std::uint64_t mostInFlight = 16384;

/// A kind's own settings, followed by those that every kind has.
std::vector<Setting> withCommonSettings(std::vector<Setting> own);

WorkloadKind blockKind();
WorkloadKind trainingKind();

/// Samples start on page boundaries, so that O_DIRECT can read them on every file system.
Bytes sampleStride(const WorkloadSettings& training);

} // namespace fg

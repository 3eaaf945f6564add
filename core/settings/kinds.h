#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

/// The most operations that one node may have in flight: the thread-pool engine needs a thread for each.
inline constexpr std::uint64_t mostInFlight = 16384;

/// A kind's own settings, followed by those that every kind has.
std::vector<Setting> withCommonSettings(std::vector<Setting> own);
void checkCommonSettings(const WorkloadSettings& settings);

/// Marks a setting that the fingerprint leaves out while it has its default.
Setting optionalSetting(Setting setting);
/// An optional setting that is true or false, and false unless given.
Setting switchSetting(std::string_view name, std::string_view help);
Setting datasetSizeSetting();
/// Marks an amount that a plan's `shrink` divides.
Setting shrinking(Setting setting);
/// Throws SettingError when `key` is set though it could have no effect. `needs` says what it takes.
void requireEffect(const WorkloadSettings& settings, std::string_view key, bool hasEffect, std::string_view needs);

WorkloadKind blockKind();
WorkloadKind trainingKind();
WorkloadKind checkpointKind();
WorkloadKind metadataKind();
WorkloadKind vectorKind();
WorkloadKind kvcacheKind();

/// Samples start on page boundaries, so that O_DIRECT can read them on every file system.
Bytes sampleStride(const WorkloadSettings& training);
/// One GPU's part of the job's checkpoint, in whole pages.
Bytes checkpointShard(const WorkloadSettings& training, std::uint64_t nodes);

} // namespace fg

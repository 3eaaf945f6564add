#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

// What `vector` and `kvcache` share: queries or turns that arrive, wait for a place, and take several requests each.

/// A kind's own settings, followed by `rate`, `arrivals`, `concurrency`, `workers` and those that every kind has.
std::vector<Setting> withServingSettings(std::vector<Setting> own);
/// `widthKey` is the setting for the number of requests that one place can have in flight.
void checkServingSettings(const WorkloadSettings& settings, std::string_view widthKey);
/// The `block` workload that keeps as many reads of this size in flight.
SettingTexts servingFlatOut(const WorkloadSettings& settings, std::string_view widthKey, Bytes request);

/// What is read of one node of a `vector` workload's graph: whole pages.
Bytes graphNodeSize(const WorkloadSettings& vector);
/// The part of a `kvcache` workload's dataset that each user has.
Bytes roomPerUser(const WorkloadSettings& kvcache);

} // namespace fg

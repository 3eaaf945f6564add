#pragma once

#include "core/plan/recipe.h"

namespace fg {

/// Divides the settings that shrink, other than those `kept`, by the setting "shrink". Each stays as large as its range
/// and the other settings need. If that leaves all as they were, "shrink" is dropped, since the workload is whole.
/// Throws SettingError.
WorkloadSettings shrunk(const WorkloadKind& kind, const SettingTexts& whole, const Keys& kept);

} // namespace fg

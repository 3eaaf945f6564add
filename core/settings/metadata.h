#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

/// Whether a `metadata` workload's operations include the one with this name.
bool hasOperation(const WorkloadSettings& metadata, std::string_view operation);
/// The files that each worker makes first, and then keeps; none if no operation needs them.
std::uint64_t populationOf(const WorkloadSettings& metadata);

} // namespace fg

#pragma once

#include "core/plan/fields.h"

namespace fg {

std::vector<Field> telemetryFields();
/// `candidates` are offered as choices.
std::vector<Field> endpointFields(const std::vector<std::string>& candidates);

} // namespace fg

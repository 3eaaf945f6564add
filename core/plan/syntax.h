#pragma once

#include "core/plan/source.h"

#include <toml++/toml.h>

namespace fg {

/// Throws BadInput, with the usual slips explained in a plan's own terms.
toml::table parseToml(const PlanSource& source);

} // namespace fg

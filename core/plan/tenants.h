#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// A scenario's `beside_nodes`, as sorted indexes into the plan's. Without the key, none, or with `halves` the later
/// half of each candidate's nodes at the scale.
std::vector<std::size_t> readBesideNodes(const Section& scenario, const Plan& plan, Scale scale, bool halves);

} // namespace fg

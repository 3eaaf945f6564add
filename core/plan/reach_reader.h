#pragma once

#include "core/plan/section.h"
#include "core/settings/reach.h"

namespace fg {

/// As `by` spells them, in the order of Reach::By.
std::span<const std::string_view> waysToReach();
std::string_view nameOf(Reach::By by);

/// The `reach` table of the plan or of a node, laid over `inherited`. Another `by` inherits nothing.
Reach readReach(const Section& owner, const Reach& inherited);

} // namespace fg

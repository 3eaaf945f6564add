#pragma once

#include "core/plan/inventory/lines.h"
#include "core/plan/inventory/roster.h"

namespace fg::inventory {

/// A word alone on its line may be a host or a title. Of those among `lines`, this refuses one that looks like a title,
/// and notes one that merely could be.
void refuseTitles(const Text& text, std::span<const Line> lines, Roster& roster);

} // namespace fg::inventory

#pragma once

#include "core/report/sections.h"

namespace fg {

inline constexpr std::size_t mostTiles = 4;

/// Where each candidate stands: requirements met, stall and cost, as far as those are known and in the report. Tiles
/// for a few candidates, and a table for more. Empty when nothing is known.
doc::Blocks candidatesAtAGlance(const Material& material, std::span<const Part> parts);

} // namespace fg

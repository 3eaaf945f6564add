#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// The plan's nodes that a key names, as sorted indexes. None if the key is absent or empty.
std::vector<std::size_t> readNodeNames(const Section& section, std::string_view key, std::span<const Node> nodes);

} // namespace fg

#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// Whether a [[node]] takes its hosts from a file. Fails for keys that do not go together.
bool namesInventory(const Section& node);

/// At least one node, with the file's racks and roles, and without its login and management nodes.
std::vector<Node> readInventory(const Section& node, const std::filesystem::path& planFile);

} // namespace fg

#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// Whether a [[node]] takes its hosts from a file. Fails for keys that do not go together.
bool namesInventory(const Section& node);

/// At least one node, with the file's racks and roles, and without its login and management nodes.
std::vector<Node> readInventory(const Section& node, const std::filesystem::path& planFile);

/// What was left out of a sound plan's inventories, or had to be settled, as lines of "FILE: sentence".
std::vector<std::string> inventoryNotes(const Plan& plan, const std::filesystem::path& planFile);

} // namespace fg

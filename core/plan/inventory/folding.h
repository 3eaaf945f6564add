#pragma once

#include "core/plan/plan.h"

namespace fg {

/// "gpu[01-03,07],nas", which expandHosts gives back in the same order.
std::string foldHosts(std::span<const Node> nodes);

/// The nodes of each rack and role, in the order in which those first appear.
std::vector<std::vector<Node>> byRackAndRole(std::span<const Node> nodes);

/// A [[node]] for each of those, with a blank line between them.
std::string nodeTables(std::span<const Node> nodes);

} // namespace fg

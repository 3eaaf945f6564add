#pragma once

#include "core/record/run.h"

// Whether the nodes that took part were the ones that a reader takes for granted.
namespace fg {

/// How many unreachable nodes the run went on without. 0 where its scale did not need them.
std::size_t nodesMissingFrom(const Run& run);

/// How many nodes, from the first on, have work to do. The rest are only hosts for a launcher, and must not be ranked.
std::size_t workingNodes(const Run& run);

/// Whether each had a node that the other had not. A smaller scale of the same cluster has none.
bool onOtherClients(const Run& one, const Run& other);

} // namespace fg

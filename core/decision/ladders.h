#pragma once

#include "core/analysis/ladder.h"
#include "core/decision/grounds.h"

namespace fg {

/// They point into the grounds.
std::vector<Ladder> laddersOf(const Grounds& grounds);

/// Those of one workload each.
std::vector<std::span<const Ladder>> byWorkload(std::span<const Ladder> ladders);

/// "gpu03 and gpu07", or "all 8 nodes of rack r2" where they are just those.
std::string nodesText(std::span<const NodeShare* const> some, const NodeSpread& among, std::size_t most = 3);

} // namespace fg

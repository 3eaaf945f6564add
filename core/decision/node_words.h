#pragma once

#include "core/analysis/ladder.h"

// What is said of single nodes.
namespace fg {

/// Whether it has runs on two or more nodes at once.
bool runsTogether(const Ladder& ladder);
/// Its largest scale, or else its nodes alone.
const NodeSpread& topOf(const Ladder& ladder);
std::optional<NodeNeed> needAtTop(const Ladder& ladder);

/// "short · straggler · alone 1.20 GiB/s".
std::string nodeNote(const Ladder& ladder, const NodeShare& node);
std::string nodesCaption();

/// At most one on each candidate's stragglers, and one on its nodes that lack bandwidth.
std::vector<std::string> nodeFindings(std::span<const Ladder> ladders);
/// For when there are none.
std::string allIsWell(std::span<const Ladder> ladders);

} // namespace fg

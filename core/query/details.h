#pragma once

#include "core/query/snapshot.h"
#include "core/query/views.h"

namespace fg {

/// Gives the view its tables, and each card that it has its remarks. `standings` are those of `set`.
void addDetails(CompareView& view, const Snapshot& snapshot, const MatchedSet& set,
                std::span<const Standing> standings);

/// Those on its runs, and what other runs of the evaluation add: when staging pays, and how a workload in company did
/// alone.
std::vector<std::string> remarksOn(const Standing& standing, const Snapshot& snapshot);

} // namespace fg

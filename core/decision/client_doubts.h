#pragma once

#include "core/analysis/ladder.h"
#include "core/record/document.h"

namespace fg {

class StoreReader;

/// Says whose clients or their hardware were not the first candidate's, and who went on without some. It takes a run of
/// each candidate whose figures stand side by side, and adds nothing that the blocks say already.
void addClientDoubts(doc::Blocks& blocks, const StoreReader& store, std::span<const Run* const> runs);
void addClientDoubts(doc::Blocks& blocks, const StoreReader& store, const MatchedSet& set);
/// For each workload, at each candidate's largest scale.
void addClientDoubts(doc::Blocks& blocks, const StoreReader& store, std::span<const Ladder> ladders);

} // namespace fg

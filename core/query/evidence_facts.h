#pragma once

#include "core/analysis/matching.h"

namespace fg {

class StoreReader;

/// One fact of some nodes: "6.8", or "6.8 on 11 nodes, 5.15 on gpu3".
std::string factSummary(std::string_view name, std::span<const RunNode> nodes);

struct FactDifference {
    std::string name;
    /// Then it makes the comparison less fair. Otherwise it is of the storage, which is what was being compared.
    bool ofClients = false;
    /// One for each entry, and empty for those without complete runs.
    std::vector<std::string> values;
};

/// What was not the same in all of a set's complete runs, but for readings, which never are, and for details.
std::vector<FactDifference> factsThatDiffer(const StoreReader& store, const MatchedSet& set);

/// The names of the facts in which the hardware of two runs' clients is known to differ, whatever their number.
std::vector<std::string> hardwareThatDiffers(const StoreReader& store, const Run& one, const Run& other);

} // namespace fg

#pragma once

#include "core/record/run.h"

#include <span>

namespace fg {

class StoreReader;

/// All that is known of the machines of a run, as far as its readers may know it.
struct RunEnvironment {
    /// The run's nodes. Beside their own facts they have those of their profiles, the sums of fact_kinds.h, and their
    /// "host" and "rack".
    std::vector<RunNode> clients;
    /// The same, but each name has `fact::serverPrefix` before it.
    std::vector<RunNode> servers;

    /// Those that may have the fact.
    [[nodiscard]] std::span<const RunNode> nodesFor(std::string_view name) const;
};

/// `run` is as splitMixes() gives it.
RunEnvironment environmentOf(const StoreReader& store, const Run& run);

} // namespace fg

#pragma once

#include "core/measure/quantity.h"

#include <optional>
#include <string>
#include <vector>

namespace fg {

struct PlannedFault {
    enum class By : std::uint8_t { Operator, Commands, Interface };

    By by = By::Operator;
    /// From the end of warm-up.
    Duration at{};
    Duration lasts{};
    /// From the fault's start.
    std::optional<Duration> recoverWithin;
    /// Lines for `sh`.
    std::string start;
    std::string stop;
    std::string interface;
    /// The node whose agent makes and undoes it, as an index into the plan's. Without one, the run's first.
    std::optional<std::size_t> host;
};

/// What a workload is to a scenario. Interference has two such workloads, and a failure one.
struct ScenarioPart {
    enum class Kind : std::uint8_t {
        Alone,
        /// A mix of two: what is measured, and then what runs beside it.
        Beside,
        Failure,
    };

    Kind kind = Kind::Alone;
    std::string name;
    /// As the plan names them.
    std::string workload;
    std::string beside;
    /// Another tenant's nodes, as sorted indexes into the plan's. Empty when both workloads run on all.
    std::vector<std::size_t> besideNodes;
    std::optional<PlannedFault> fault;
    /// For the fingerprint: the neighbour or the fault, in words that do not depend on the order of the plan's nodes.
    std::string conditions;
};

} // namespace fg

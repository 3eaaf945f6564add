#pragma once

#include "core/plan/plan.h"

namespace fg {

struct Rack {
    /// Empty for the nodes without one.
    std::string name;
    std::vector<std::string> hosts;
    std::size_t storageNodes = 0;

    bool operator==(const Rack&) const = default;
};

/// In the order in which the plan first names them.
std::vector<Rack> racksOf(const Plan& plan);

} // namespace fg

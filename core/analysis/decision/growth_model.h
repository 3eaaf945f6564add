#pragma once

#include "core/analysis/decision/formula.h"

namespace fg {

/// One way to build, in one year. What cannot be worked out is none.
struct Build {
    /// GPU nodes, and units of shared storage, of which the converged way has none.
    std::optional<double> nodes;
    std::optional<double> units;
    std::optional<double> nodesBought;
    std::optional<double> unitsBought;
    /// What is there and is not needed.
    std::optional<double> strandedGpus;
    std::optional<double> strandedBytes;
    std::optional<double> spent;
    std::optional<double> spentSoFar;
};

struct GrowthYear {
    /// 0 is now.
    int year = 0;
    /// What is needed: whole GPUs, and bytes counted once.
    std::optional<double> gpus;
    std::optional<double> data;
    Build converged;
    Build disaggregated;
    /// What the converged nodes hold beyond one copy of the data.
    std::optional<double> copiedBytes;
    /// The copy on every node leaves no room on it, so no number of converged nodes will do.
    bool outgrowsNode = false;
};

/// Where what has been spent on the two ways changes order.
struct Crossing {
    /// Between two years, on the straight lines that join them.
    double at = 0;
    /// The first in the new order.
    int year = 0;
    bool convergedBecomesCheaper = false;
};

/// Now, and after each of `years`. The inputs are the keys of [growth] in their own units, with `gpus` and `years`.
std::vector<GrowthYear> growthOver(const Amounts& inputs);
std::vector<Crossing> crossingsIn(const std::vector<GrowthYear>& years);

} // namespace fg

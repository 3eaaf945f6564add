#pragma once

#include "core/analysis/standing.h"

namespace fg {

/// Something that keeps a requirement unproven.
struct Obstacle {
    /// "one_repeat", or a caveat's code.
    std::string code;
    /// For a cell: "one repeat".
    std::string brief;
    /// Whole sentences, with what would settle it.
    std::string remedy;
};

/// A reason to think that the candidate's true figure is not the one measured. It stands in the way only of a verdict
/// that the truth could overturn: storage that fails with a cache's help has failed.
struct Doubt {
    Obstacle obstacle;
    bool mayBeHigher = false;
    bool mayBeLower = false;
};

/// Those that follow from the runs' caveats, and from where their requests went.
std::vector<Doubt> doubtsOn(const Metric& metric, const Standing& standing);

/// If a repeat has under ten samples beyond the percentile. Its tail is then mostly unseen, so it reads too low.
std::optional<Doubt> fewSamplesIn(const Metric& metric, const Standing& standing);

} // namespace fg

#pragma once

#include "core/record/run.h"

namespace fg {

/// What is put first wherever a run is shown. It follows from the kind and the settings, so matched runs share it.
struct Emphasis {
    /// A card's three metrics, the governing one first.
    std::vector<std::string> figures;
    /// The metrics that add up to the governing one, where there are any.
    std::vector<std::string> parts;
    /// The operation whose latency is drawn, over time and by percentile.
    std::string latency;
    /// The metric that is drawn beneath it.
    std::string rate;
    /// The rows of `results`: what happens too seldom for anything but its longest time, and then the rest.
    std::vector<std::string> events;
    std::vector<std::string> operations;
};

/// A kind that this version does not know is shown as `block` is.
Emphasis emphasisOf(const Run& run);

} // namespace fg

#pragma once

#include "core/measure/node_count.h"
#include "core/measure/text.h"
#include "core/record/run.h"

#include <algorithm>

namespace fg {

namespace fact {
/// The scales that had these very nodes, of which a plan runs only the first unless it is told to: "rack slice".
inline constexpr const char* scales = "scales";
} // namespace fact

/// The scale at which every node runs by itself, one after another. Such runs are in no matched set.
inline constexpr std::string_view eachAlone = "each";

inline bool standsFor(const Run& run, std::string_view scale)
{
    const std::string same = run.nodes.front().fact(fact::scales);
    return run.scale == scale || std::ranges::count(split(same, ' '), scale) > 0 ||
           (run.scale != "each" && nodeCountIn(scale) == run.nodes.size());
}

} // namespace fg

#pragma once

#include "core/measure/text.h"
#include "core/record/run.h"

#include <algorithm>

namespace fg {

namespace fact {
/// The plan's other scales that have the very same nodes, so that it does not run them: "rack slice". Absent when there
/// are none.
inline constexpr const char* sameScales = "scale.same_as";
} // namespace fact

inline bool standsFor(const Run& run, std::string_view scale)
{
    const std::string others = run.nodes.front().fact(fact::sameScales);
    return run.scale == scale || std::ranges::count(split(others, ' '), scale) > 0;
}

} // namespace fg

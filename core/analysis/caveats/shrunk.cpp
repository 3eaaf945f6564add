#include "core/analysis/caveats/rules.h"

#include <fmt/core.h>

namespace fg::caveat {

Message shrunk(const Result& result)
{
    const std::size_t factor = countSetting(result.run, "shrink");
    if (factor <= 1) {
        return std::nullopt;
    }
    return fmt::format("Shrunk {} times, so it asks less of the storage than the workload that it is named after, and "
                       "caches help more. Leave shrink out before deciding on these figures.",
                       factor);
}

} // namespace fg::caveat

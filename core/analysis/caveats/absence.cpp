#include "core/analysis/caveats/rules.h"
#include "core/analysis/participants.h"
#include "core/measure/text.h"

#include <fmt/core.h>

namespace fg::caveat {

Message nodesLeftOut(const Result& result)
{
    const std::size_t missing = nodesMissingFrom(result.run);
    if (missing == 0) {
        return std::nullopt;
    }
    return fmt::format("It went on without {} that could not be reached, so its {} may not stand for the whole scale. "
                       "Run the plan again when all can be reached, or take those out of it and exclude this run.",
                       plural(missing, "node"), plural(result.run.nodes.size(), "node"));
}

} // namespace fg::caveat

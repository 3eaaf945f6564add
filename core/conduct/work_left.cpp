#include "core/conduct/conduct.h"
#include "core/conduct/queue.h"
#include "core/conduct/resume.h"

namespace fg {

WorkLeft workLeft(const Plan& plan, const std::filesystem::path& evaluation)
{
    const Remainder left = remainderOf(plan, evaluation);
    return {.held = left.held,
            .runs = left.runs.size(),
            .time = timeNeeded(plan, left.runs),
            .queue = queueOf(plan, left.runs)};
}

} // namespace fg

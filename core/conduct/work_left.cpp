#include "core/conduct/conduct.h"
#include "core/conduct/resume.h"
#include "core/store/reader.h"

namespace fg {

WorkLeft workLeft(const Plan& plan, const std::filesystem::path& evaluation)
{
    std::error_code unknown;
    const std::vector<Run> stored =
        std::filesystem::exists(evaluation, unknown) ? StoreReader(evaluation).runs() : std::vector<Run>();
    const std::vector<PlannedRun> toDo = runsStillToDo(plan, stored);
    return {.held = schedule(plan).size() - toDo.size(), .runs = toDo.size(), .time = timeNeeded(plan, toDo)};
}

} // namespace fg

#include "app/cli/noted_plan.h"

#include "core/plan/inventory_notes.h"

#include <fmt/core.h>

namespace fg {

Plan loadPlanWithNotes(const std::filesystem::path& file)
{
    Plan plan = loadPlan(file);
    for (const std::string& note : inventoryNotes(plan, file)) {
        fmt::print(stderr, "Note: {}\n", note);
    }
    return plan;
}

} // namespace fg

#include "core/plan/search.h"

#include <array>

namespace fg {

std::span<const Setting> searchSettings()
{
    using enum SettingType;
    static const auto settings = std::to_array<Setting>({
        {"search.busy", Decimal, "90", "1", "99.9", "The share of time, in percent, that the GPUs must be busy."},
        {"search.most", Count, "64", "1", "1024", "The most GPUs per node to try."},
    });
    return settings;
}

Bisection bisectionOf(const Plan& plan, const NamedWorkload& workload)
{
    const SearchGoal goal = workload.search.value_or(SearchGoal{});
    return {.target = static_cast<double>(goal.busy) / 1000, .most = goal.most, .repeats = plan.repeats};
}

std::size_t runsEach(const Plan& plan, const NamedWorkload& workload)
{
    return workload.search ? bisectionOf(plan, workload).trialsLeft({}) : plan.repeats;
}

} // namespace fg

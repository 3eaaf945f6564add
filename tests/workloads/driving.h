#pragma once

#include "core/settings/workload_settings.h"
#include "workloads/workload.h"

namespace fg::test {

/// The first operations of a workload on storage that completes up to `perTurn` of them each millisecond.
inline std::vector<Operation> firstOperations(Workload& workload, std::size_t count, std::size_t perTurn = SIZE_MAX)
{
    std::vector<Operation> all;
    std::vector<Completion> completed;
    Actions actions;
    std::size_t done = 0;
    for (RunTime now = 0s; all.size() < count; now += 1ms) {
        actions.operations.clear();
        workload.advance(now, completed, actions);
        all.insert(all.end(), actions.operations.begin(), actions.operations.end());
        for (completed.clear(); done < all.size() && completed.size() < perTurn; ++done) {
            completed.push_back({all[done].slot, true});
        }
    }
    all.resize(count);
    return all;
}

inline Workloads make(const char* kind, SettingTexts settings, std::uint64_t seed = 1, const Job& job = {})
{
    settings.emplace("warmup", "0s");
    return makeWorkloads(WorkloadSettings(kind, settings), seed, job);
}

} // namespace fg::test

#include "core/analysis/gds.h"
#include "core/analysis/result.h"
#include "core/measure/units.h"
#include "core/record/gpu_tried.h"
#include "core/record/imported.h"
#include "core/record/job_facts.h"
#include "core/settings/checkpoint.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

std::vector<std::string> remarksOn(const Run& run)
{
    std::vector<std::string> remarks;
    if (isImported(run)) {
        return remarks;
    }
    if (run.lead().setting("engine") == "cuda") {
        remarks.emplace_back(hostMemoryByDesign);
    }
    std::ranges::move(untriedIn(run), std::back_inserter(remarks));
    if (isStaged(run)) {
        remarks.emplace_back("Training read a copy on the nodes' local disks, not from the candidate.");
    }
    if (isUncoupled(run)) {
        remarks.emplace_back("Each node went its own pace: in one job, the slowest would hold up the rest.");
    }
    const std::size_t ranks = countSetting(run, "ranks") * run.nodes.size();
    if (const std::size_t jobRanks = countSetting(run, "job_ranks"); ranks < jobRanks) {
        if (const std::optional<WorkloadSettings> settings = settingsOf(run)) {
            remarks.push_back(fmt::format(
                "{} of the job's {} ranks, with {} of its {}: the whole job may take longer.", ranks, jobRanks,
                format(Bytes{ranks * rankShard(*settings, run.nodes.size()).count}), format(settings->size("size"))));
        }
    }
    return remarks;
}

} // namespace fg

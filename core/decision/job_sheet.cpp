#include "core/decision/job_sheet.h"

#include "core/decision/job_topic.h"
#include "core/decision/stall_topic.h"
#include "core/query/profiled_jobs.h"
#include "core/store/reader.h"
#include "core/store/terms.h"

#include <algorithm>

namespace fg {

JobSheet readJobSheet(const std::filesystem::path& evaluation, std::optional<RunId> wanted)
{
    const NetworkInputs entered = networkInputsOf(termsOf(evaluation));
    const StoreReader store(evaluation);
    std::vector<Run> runs = jobsAmong(store.runs());
    std::ranges::reverse(runs);
    JobSheet sheet;
    if (runs.empty()) {
        return sheet;
    }
    for (const Run& run : runs) {
        sheet.jobs.emplace_back(run.id, jobTitleOf(run));
        sheet.anyRunning = sheet.anyRunning || run.state == RunState::Running;
    }
    const auto found = std::ranges::find(runs, wanted.value_or(0), &Run::id);
    const Run& shown = found == runs.end() ? runs.front() : *found;
    sheet.shown = shown.id;
    if (isProfilerRun(shown)) {
        sheet.blocks = stallBlocks(evaluation, store, shown);
        return sheet;
    }
    const WatchedJob job = readJob(store, shown);
    sheet.blocks = jobBlocks(job, entered, stallBlocks(evaluation, store, shown, &job.profile));
    if (job.profile.hasFigures()) {
        sheet.fitted = workloadFittedTo(job);
        sheet.networkKeys = networkKeysOf(networkInputsOf(job.profile, entered));
    }
    return sheet;
}

} // namespace fg

#include "core/decision/job_sheet.h"

#include "core/decision/job_topic.h"
#include "core/store/reader.h"
#include "core/store/terms.h"

#include <algorithm>

namespace fg {

JobSheet readJobSheet(const std::filesystem::path& evaluation, std::optional<RunId> wanted)
{
    const NetworkInputs entered = networkInputsOf(termsOf(evaluation));
    const StoreReader store(evaluation);
    std::vector<Run> runs = store.runs();
    std::erase_if(runs, [](const Run& run) { return !isWatchedJob(run); });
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
    const WatchedJob job = readJob(store, found == runs.end() ? runs.front() : *found);
    sheet.shown = job.run.id;
    sheet.blocks = jobBlocks(job, entered);
    if (job.profile.hasFigures()) {
        sheet.fitted = workloadFittedTo(job);
        sheet.networkKeys = networkKeysOf(networkInputsOf(job.profile, entered));
    }
    return sheet;
}

} // namespace fg

#include "app/cli/watch_command.h"

#include "app/cli/blocks_text.h"
#include "app/cli/job_json.h"
#include "app/cli/terminal.h"
#include "core/conduct/watch_job.h"
#include "core/decision/job_topic.h"
#include "core/decision/stall_topic.h"
#include "core/measure/text.h"
#include "core/plan/inventory_notes.h"
#include "core/plan/plan_to_watch.h"
#include "core/query/profiled_jobs.h"
#include "core/store/reader.h"
#include "core/store/terms.h"

#include <fmt/core.h>

#include <utility>

namespace fg {
namespace {

std::optional<Duration> lengthOf(const std::optional<std::string>& text)
{
    try {
        return text ? std::optional(parseWatchLength(*text)) : std::nullopt;
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("--for: {}", error.what()));
    }
}

RunId watch(const WatchArguments& own, const Arguments& arguments)
{
    const WatchRequest request{.name = own.name, .candidate = arguments.candidate, .length = lengthOf(own.length)};
    const Plan plan = loadPlanToWatch(arguments.plan);
    for (const std::string& note : inventoryNotes(plan, arguments.plan)) {
        fmt::print(stderr, "Note: {}\n", note);
    }
    Terminal terminal;
    Conduct conduct = terminal.conductFor(plan, arguments);
    conduct.planFile = arguments.plan;
    conduct.onStatus = [show = conduct.onStatus, say = conduct.onNotice, told = false](const Status& status) mutable {
        if (status.motion == Motion::Moving && !std::exchange(told, true)) {
            say("Start your job now, if it is not running. Ctrl-C ends the watching and prints its profile.");
        }
        show(status);
    };
    return watchJob(plan, request, arguments.evaluation, conduct);
}

std::vector<WatchedJob> jobsIn(const std::string& evaluation, std::optional<RunId> only)
{
    const StoreReader store(evaluation);
    std::vector<WatchedJob> jobs;
    for (const Run& run : store.runs()) {
        if (isWatchedJob(run) && run.id == only.value_or(run.id)) {
            jobs.push_back(readJob(store, run));
        }
    }
    if (only && jobs.empty()) {
        throw BadInput(fmt::format("cannot give the profile of run {}: {} has no watched job of that number. Leave the "
                                   "number out to see all.",
                                   *only, printable(evaluation)));
    }
    return jobs;
}

/// With `andTraces`, also of the profiler's traces that lie on no watched job.
std::string profilesText(const std::string& evaluation, std::span<const WatchedJob> jobs, const NetworkInputs& entered,
                         bool andTraces)
{
    const StoreReader store(evaluation);
    std::string text;
    for (const WatchedJob& job : jobs) {
        text += blocksText(jobBlocks(job, entered, stallBlocks(evaluation, store, job.run, &job.profile)));
    }
    for (const Run& run : andTraces ? jobsAmong(store.runs()) : std::vector<Run>()) {
        text += isProfilerRun(run) ? blocksText(stallBlocks(evaluation, store, run)) : "";
    }
    return text;
}

/// Of the latest, so that it can be appended to a plan.
std::string fittedToml(std::span<const WatchedJob> jobs)
{
    if (jobs.empty() || !jobs.back().profile.hasFigures()) {
        throw BadInput("cannot fit a workload. " +
                       (jobs.empty() ? "No job was watched; `feedgauge watch` does that." : whyNoProfile(jobs.back())));
    }
    return '\n' + workloadFittedTo(jobs.back()).toml();
}

} // namespace

Exit watchCommand(const WatchArguments& own, const Arguments& arguments)
{
    Arguments stored = arguments;
    if (stored.evaluation.empty()) {
        stored.evaluation = std::filesystem::path(arguments.plan).replace_extension(".feedgauge").string();
    }
    const RunId run = watch(own, stored);
    fmt::print(stderr, "{}: stored as run {}. `feedgauge profile` prints it again.\n\n", printable(stored.evaluation),
               run);
    return profileCommand({.run = run}, stored);
}

Exit profileCommand(const WatchArguments& own, const Arguments& arguments)
{
    const std::vector<WatchedJob> jobs = jobsIn(arguments.evaluation, own.run);
    const NetworkInputs entered = networkInputsOf(termsOf(arguments.evaluation));
    if (own.toml) {
        fmt::print("{}", fittedToml(jobs));
    } else if (arguments.json) {
        fmt::print("{}", jobsJson(jobs, entered));
    } else {
        const std::string text = profilesText(arguments.evaluation, jobs, entered, !own.run);
        fmt::print("{}",
                   text.empty() ? "No job was watched into this evaluation. `feedgauge watch` does that.\n" : text);
    }
    return Exit::Done;
}

} // namespace fg

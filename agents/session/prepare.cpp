#include "agents/data/page_cache.h"
#include "agents/data/workspace.h"
#include "agents/engines/engine.h"
#include "agents/session/room.h"
#include "agents/session/run_load.h"

#include <fmt/core.h>

namespace fg {
namespace {

/// Elsewhere (NFS, Lustre, FUSE) some kernels try a request on the submitting thread and block there, which would
/// turn any depth into one.
bool submitsWithoutBlocking(std::string_view fileSystem)
{
    constexpr auto types = std::to_array<std::string_view>({"ext4", "xfs", "btrfs", "f2fs", "tmpfs", "overlay"});
    return std::ranges::find(types, fileSystem) != types.end();
}

Dataset provideDataset(const Workspace& workspace, DatasetShape shape, Effort& effort)
{
    if (std::optional<Dataset> found = findDataset(workspace.folder(), shape, effort)) {
        return std::move(*found);
    }
    const Folder& candidate = workspace.candidate();
    requireSpace(fileSystemUnder(candidate.fd()), candidate.path(), shape.size(), shape.files);
    return writeDataset(workspace.folder(), shape, effort);
}

void setCacheState(const Dataset& dataset, std::string_view state, Effort& effort, Facts& facts)
{
    if (state == "warm") {
        loadIntoCache(dataset, effort);
    } else {
        evictFromCache(dataset, effort);
    }
    if (const std::optional<double> percent = cachedPercent(dataset, effort)) {
        facts[fact::cachedPercent] = fmt::format("{:.1f}", *percent);
    }
}

} // namespace

void prepareAndRun(const wire::Prepare& request, Task& task)
{
    Effort& effort = task.effort();
    effort.begin("Preparing");
    const WorkloadSettings settings(request.workload.kind, request.workload.settings);
    const Workloads workloads = makeWorkloads(settings, request.seed);
    requireMemory(workloads);
    const EngineChoice engine = chooseEngine(settings.choice("engine"));
    const Workspace workspace(request.target, effort);

    Facts facts{{fact::path, request.target.path}, {fact::engine, engine.name}};
    if (!engine.fallbackReason.empty()) {
        facts[fact::engineFallback] = engine.fallbackReason;
    }
    std::optional<Dataset> dataset;
    if (settings.dataset().files > 0) {
        dataset = provideDataset(workspace, settings.dataset(), effort);
        facts[fact::datasetBytes] = std::to_string(dataset->shape.size().count);
        setCacheState(*dataset, settings.choice("cache"), effort, facts);
    }
    const FileSystem system = fileSystemUnder(workspace.candidate().fd());
    facts.merge(system.facts());

    runLoad(request, settings, workloads,
            {.engine = engine.name,
             .dataset = dataset ? &*dataset : nullptr,
             .submitsWithoutBlocking = submitsWithoutBlocking(system.mount.type),
             .facts = facts},
            task);
    // Or the kernel would write this run's dirty pages back during the next candidate's.
    if (dataset && settings.choice("cache") != "direct" && workloads.front()->needs().uses(OpKind::Write)) {
        evictFromCache(*dataset, task.tidying());
    }
}

} // namespace fg

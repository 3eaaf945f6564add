#include "agents/data/page_cache.h"
#include "agents/data/workspace.h"
#include "agents/engines/engine.h"
#include "agents/load/crew.h"
#include "agents/session/room.h"
#include "agents/session/task.h"

#include <fmt/core.h>

namespace fg {
namespace {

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

    const auto load = std::make_shared<Load>(
        workloads, Timeline{settings.time("warmup"), settings.time("duration"), request.interval});
    const std::stop_callback abandon(effort.token(), [&] { load->abandon(); });
    const CrewOrders orders{.engine = engine.name,
                            .dataset = dataset ? &*dataset : nullptr,
                            .direct = settings.choice("cache") == "direct",
                            .fileSystem = system.mount.type};
    runCrew(workloads, *load, orders, [&](const std::string& engineDetail) {
        facts[fact::engineDetail] = engineDetail;
        task.answer({wire::Ready{request.id, facts}, load});
    });
    // Or the kernel would write this run's dirty pages back during the next candidate's.
    if (dataset && !orders.direct && workloads.front()->needs().uses(OpKind::Write)) {
        evictFromCache(*dataset, task.tidying());
    }
}

} // namespace fg

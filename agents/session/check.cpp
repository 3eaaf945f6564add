#include "agents/data/buffers.h"
#include "agents/data/dataset.h"
#include "agents/data/sectors.h"
#include "agents/data/storage_error.h"
#include "agents/data/workspace.h"
#include "agents/engines/engine.h"
#include "agents/session/room.h"
#include "agents/session/task.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <set>

namespace fg {
namespace {

constexpr const char* trialName = "trial";

/// Writes two pages and reads `unit` bytes back from an offset of `unit`. Returns an errno, or 0.
int tryTransfer(const Folder& folder, int flags, std::size_t unit)
{
    const Buffers buffer(1, Bytes{2 * pageSize});
    SectorWriter(0, 0).fill(buffer.all(), 0);
    const Descriptor file = folder.tryOpen(trialName, O_RDWR | O_CREAT | flags);
    const bool worked = file && pwrite(file.get(), buffer.at(0), 2 * pageSize, 0) >= 0 && fsync(file.get()) == 0 &&
                        pread(file.get(), buffer.at(0), unit, static_cast<off_t>(unit)) >= 0;
    return worked ? 0 : errno;
}

void tryWorkload(const Workspace& workspace, const WorkloadSettings& settings, const Needs& needs, Effort& effort)
{
    const bool direct = settings.choice("cache") == "direct" && settings.dataset().files > 0;
    // The largest power of two, up to a page, that divides every offset and length.
    const std::size_t unit = std::size_t{1} << std::countr_zero(needs.bufferSize.count | pageSize);
    const int aligned = tryTransfer(workspace.folder(), direct ? O_DIRECT : 0, pageSize);
    const int code =
        aligned == 0 && direct && unit < pageSize ? tryTransfer(workspace.folder(), O_DIRECT, unit) : aligned;
    workspace.folder().remove(trialName, effort);

    const std::string& path = workspace.candidate().path();
    if (code == EINVAL && direct) {
        throw Error(fmt::format("cannot bypass the cache in {}: the file system refuses O_DIRECT{}", path,
                                aligned != 0 ? ". Set cache = \"cold\" in the workload."
                                             : " in such small blocks. Use a block_size that is a multiple of 4KiB."));
    }
    if (code != 0) {
        throw storageError("write and read in", path, code);
    }
}

wire::Checked check(const wire::Check& request, Effort& effort)
{
    effort.begin("Checking");
    const Workspace workspace(request.target, effort);
    wire::Checked checked{.id = request.id};
    std::set<DatasetShape> shapes;
    std::uint64_t neededFiles = 0;
    for (const wire::Workload& workload : request.workloads) {
        const WorkloadSettings settings(workload.kind, workload.settings);
        const Workloads workers = makeWorkloads(settings, 0);
        requireMemory(workers);
        const EngineChoice engine = chooseEngine(settings.choice("engine"));
        checked.facts.emplace(fact::engine, engine.name);
        if (!engine.fallbackReason.empty()) {
            checked.facts[fact::engineFallback] = engine.fallbackReason;
        }
        const DatasetShape shape = settings.dataset();
        if (shape.files > 0 && shapes.insert(shape).second && !findDataset(workspace.folder(), shape, effort)) {
            checked.neededBytes += shape.size().count;
            neededFiles += shape.files;
        }
        tryWorkload(workspace, settings, workers.front()->needs(), effort);
    }
    const FileSystem system = fileSystemUnder(workspace.candidate().fd());
    requireSpace(system, request.target.path, Bytes{checked.neededBytes}, neededFiles);
    checked.facts.merge(system.facts());
    checked.fileSystem = system.identity();
    checked.freeBytes = system.free.value_or(Bytes{INT64_MAX}).count;
    return checked;
}

} // namespace

void checkCandidate(const wire::Check& request, Task& task)
{
    task.answer({check(request, task.effort())});
}

} // namespace fg

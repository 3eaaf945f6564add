#include "agents/data/device.h"
#include "agents/data/device_dataset.h"
#include "agents/data/scratch.h"
#include "agents/data/workspace.h"
#include "agents/session/bucket_tasks.h"
#include "agents/session/places.h"
#include "agents/session/task.h"

namespace fg {
namespace {

void cleanDevice(const wire::Target& target, Effort& effort)
{
    if (target.disposable.empty()) {
        return;
    }
    if (const Device device(target, effort); device.isDisposable()) {
        effort.advance(forgetDataset(device));
    }
}

void cleanFolder(const wire::Target& target, bool scratchOnly, Effort& effort)
{
    if (!Workspace::exists(target)) {
        return;
    }
    const Workspace workspace(target, effort);
    if (scratchOnly) {
        removeScratch(workspace.folder(), effort);
    } else {
        workspace.empty(effort);
    }
}

} // namespace

void cleanCandidate(const wire::Clean& request, Task& task)
{
    Effort& effort = task.effort();
    const wire::Target& target = request.target;
    effort.begin("Removing datasets");
    // First, as the candidate is the likelier to fail.
    if (!target.scratch.empty() && access(target.scratch.c_str(), F_OK) == 0) {
        cleanFolder(localTarget(target), false, effort);
    }
    if (isBucketPath(target.path)) {
        bucketTasks(target).clean(request, effort);
    } else if (!isBlockDevice(target.path)) {
        cleanFolder(target, request.scratchOnly, effort);
    } else if (!request.scratchOnly) {
        cleanDevice(target, effort);
    }
    task.answer({wire::Cleaned{request.id, effort.done().count}});
}

} // namespace fg

#include "agents/data/device.h"
#include "agents/data/device_dataset.h"
#include "agents/data/workspace.h"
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

} // namespace

void cleanCandidate(const wire::Clean& request, Task& task)
{
    Effort& effort = task.effort();
    effort.begin("Removing datasets");
    if (isBlockDevice(request.target.path)) {
        cleanDevice(request.target, effort);
    } else if (Workspace::exists(request.target)) {
        Workspace(request.target, effort).empty(effort);
    }
    task.answer({wire::Cleaned{request.id, effort.done().count}});
}

} // namespace fg

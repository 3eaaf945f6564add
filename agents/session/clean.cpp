#include "agents/data/workspace.h"
#include "agents/session/task.h"

namespace fg {

void cleanCandidate(const wire::Clean& request, Task& task)
{
    Effort& effort = task.effort();
    effort.begin("Removing datasets");
    if (Workspace::exists(request.target)) {
        Workspace(request.target, effort).empty(effort);
    }
    task.answer({wire::Cleaned{request.id, effort.done().count}});
}

} // namespace fg

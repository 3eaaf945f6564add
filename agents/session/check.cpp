#include "agents/engines/choice.h"
#include "agents/probes/node.h"
#include "agents/session/pinning.h"
#include "agents/session/place.h"
#include "agents/session/room.h"
#include "agents/session/task.h"

namespace fg {
namespace {

wire::Checked check(const wire::Check& request, Effort& effort)
{
    effort.begin("Checking");
    const std::unique_ptr<Place> place = openPlace(request.target, effort);
    const Mount mount = place->mount();
    Facts facts;
    std::vector<DatasetShape> shapes;
    for (const wire::Workload& workload : request.workloads) {
        const WorkloadSettings settings(workload.kind, workload.settings);
        const Workloads workers = makeWorkloads(settings, 0);
        requireMemory(workers);
        std::ignore = choosePinning(settings, workers.size(), mount, allowedCpus());
        const EngineChoice engine = chooseEngine(settings, workers);
        facts.emplace(fact::engine, engine.name);
        if (!engine.fallbackReason.empty()) {
            facts[fact::engineFallback] = engine.fallbackReason;
        }
        place->rehearse(settings, workers.front()->needs(), effort);
        if (const DatasetShape shape = settings.dataset(); shape.files > 0 && std::ranges::count(shapes, shape) == 0) {
            shapes.push_back(shape);
        }
    }
    wire::Checked checked = place->survey(shapes, effort);
    checked.id = request.id;
    checked.facts.merge(facts);
    return checked;
}

} // namespace

void checkCandidate(const wire::Check& request, Task& task)
{
    task.answer({check(request, task.effort())});
}

} // namespace fg

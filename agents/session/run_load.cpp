#include "agents/session/run_load.h"

#include "agents/load/crew.h"

namespace fg {

void runLoad(const wire::Prepare& request, const WorkloadSettings& settings, const Workloads& workloads, Site site,
             Task& task)
{
    const auto load = std::make_shared<Load>(
        workloads, Timeline{settings.time("warmup"), settings.time("duration") + request.allowance, request.interval});
    const std::stop_callback abandon(task.effort().token(), [&] { load->abandon(); });
    const CrewOrders orders{.engine = site.engine,
                            .dataset = site.dataset,
                            .direct = settings.choice("cache") == "direct",
                            .submitsWithoutBlocking = site.submitsWithoutBlocking};
    runCrew(workloads, *load, orders, [&](const std::string& engineDetail) {
        site.facts[fact::engineDetail] = engineDetail;
        task.answer({wire::Ready{request.id, site.facts}, load});
    });
}

} // namespace fg

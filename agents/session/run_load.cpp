#include "agents/session/run_load.h"

#include "agents/load/ceiling.h"

namespace fg {

void runLoad(const wire::Prepare& request, const WorkloadSettings& settings, const Workloads& workloads, Site site,
             Task& task)
{
    const CrewOrders orders{.engine = site.engine,
                            .dataset = site.dataset,
                            .areas = site.areas,
                            .reducibility = settings.kind().dataset(settings).reducibility,
                            .direct = settings.choice("cache") == "direct",
                            .submitsWithoutBlocking = site.submitsWithoutBlocking,
                            .polling = static_cast<Polling>(settings.count("poll")),
                            .pinning = site.pinning};
    task.effort().begin("Measuring the client's ceiling");
    site.facts.merge(measureCeiling(settings, orders));
    task.effort().advance({});

    const auto load = std::make_shared<Load>(
        workloads, Timeline{settings.time("warmup"), settings.time("duration") + request.allowance, request.interval});
    const std::stop_callback abandon(task.effort().token(), [&] { load->abandon(); });
    runCrew(workloads, *load, orders, [&](const std::string& engineDetail) {
        site.facts[fact::engineDetail] = engineDetail;
        task.answer({wire::Ready{request.id, site.facts}, load});
    });
}

} // namespace fg

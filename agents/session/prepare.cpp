#include "agents/session/prepare.h"

#include "agents/commands/command_run.h"
#include "agents/data/dataset_writer.h"
#include "agents/data/device_dataset.h"
#include "agents/data/page_cache.h"
#include "agents/engines/choice.h"
#include "agents/load/ceiling.h"
#include "agents/probes/node.h"
#include "agents/session/gpu_hook.h"
#include "agents/session/holdings.h"
#include "agents/session/pinning.h"
#include "agents/session/room.h"
#include "core/settings/command.h"
#include "core/settings/trace.h"
#include "core/settings/training.h"

#include <fmt/core.h>

namespace fg {
namespace {

constexpr const char* preconditionFact = "precondition.passes";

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

void condition(const Dataset& dataset, const WorkloadSettings& settings, Effort& effort, Facts& facts)
{
    if (!dataset.checkable && dataset.device != nullptr) {
        facts[fact::deviceZeroPercent] = fmt::format("{:.1f}", zeroPercent(dataset, effort));
    }
    // A dataset that was written just now counts as no pass, so that every candidate and repeat gets the same.
    if (settings.isSet("precondition")) {
        fillDataset(dataset, settings.count("precondition"), "Preconditioning", effort);
        facts[preconditionFact] = std::to_string(settings.count("precondition"));
    }
    setCacheState(dataset, settings.choice("cache"), effort, facts);
}

} // namespace

void runLoad(const wire::Prepare& request, const WorkloadSettings& settings, const Workloads& workloads,
             const CrewOrders& orders, Facts facts, const std::shared_ptr<Post>& post, Task& task)
{
    if (orders.hasCeiling) {
        task.effort().begin("Measuring the client's ceiling");
        facts.merge(measureCeiling(settings, orders));
    }
    task.effort().advance({});

    const auto load = std::make_shared<Load>(
        workloads, Timeline{settings.time("warmup"), settings.time("duration") + request.allowance, request.interval});
    for (const std::shared_ptr<SideMeter>& meter : orders.meters) {
        load->add(meter);
    }
    const std::stop_callback abandon(task.effort().token(), [&] { load->abandon(); });
    runCrew(workloads, *load, orders, [&](const std::string& engineDetail) {
        facts[fact::engineDetail] = engineDetail;
        if (orders.factsOfEngines) {
            facts.merge(orders.factsOfEngines());
        }
        task.answer({wire::Ready{request.id, facts}, load, post});
    });
}

void prepareAndRun(const wire::Prepare& request, std::string_view script, Task& task)
{
    Effort& effort = task.effort();
    effort.begin("Preparing");
    const WorkloadSettings settings(request.workload.kind, request.workload.settings);
    if (isCommand(settings)) {
        runCommand(request, settings, task);
        return;
    }
    if (isTrace(settings) && script.empty()) {
        throw Error("the trace did not arrive. Run the plan again.");
    }
    Holdings holdings(request, settings, task);
    const auto post = request.nodes > 1 && meetsAcrossNodes(settings) ? std::make_shared<Post>() : nullptr;
    const Place& place = holdings.placeOfLoad();
    const std::unique_ptr<GpuEquipment> gpus = openGpus(settings, place.mount());
    Job job = holdings.job();
    job.script = script;
    Workloads workloads = makeWorkloads(settings, request.seed, job);
    requireMemory(workloads);
    const EngineChoice engine = chooseEngine(settings, workloads);
    const PinChoice pin = choosePinning(settings, workloads.size(), place.mount(), allowedCpus());

    Facts facts{{fact::path, request.target.path}, {fact::engine, engine.name}};
    if (!engine.fallbackReason.empty()) {
        facts[fact::engineFallback] = engine.fallbackReason;
    }
    holdings.provide(workloads.front()->needs());
    // Only now is it known whether the dataset is shared.
    workloads.clear();
    job.sharesDataset = holdings.job().sharesDataset;
    job.link = post.get();
    job.gpus = gpus ? gpus->link() : nullptr;
    workloads = makeWorkloads(settings, request.seed, job);
    const Dataset* dataset = holdings.dataset();
    if (dataset != nullptr) {
        condition(*dataset, settings, effort, facts);
    }
    facts.merge(holdings.facts());
    facts.merge(pin.facts());

    CrewOrders orders{.engine = engine.name,
                      .dataset = dataset,
                      .areas = holdings.areas(),
                      .reducibility = settings.kind().dataset(settings).reducibility,
                      .direct = settings.choice("cache") == "direct",
                      .submitsWithoutBlocking = place.submitsWithoutBlocking(),
                      .polling = static_cast<Polling>(settings.count("poll")),
                      .pinning = pin.pinning};
    if (gpus) {
        gpus->equip(orders, facts);
    }
    runLoad(request, settings, workloads, orders, std::move(facts), post, task);
    // Or the kernel would write this run's dirty pages back during the next candidate's.
    if (dataset != nullptr && !orders.direct && workloads.front()->needs().writesDataset()) {
        evictFromCache(*dataset, task.tidying());
    }
}

} // namespace fg

#include "agents/loaded/gpu/gpu_add_ons.h"

#include "agents/data/effort.h"
#include "agents/loaded/gpu/trial.h"
#include "agents/loaded/nvidia/cufile_log.h"
#include "agents/loaded/steps/real_gpus.h"
#include "agents/session/gpu_hook.h"
#include "core/record/gpu_io.h"
#include "core/record/watch_facts.h"
#include "core/settings/gpu_use.h"

#include <condition_variable>
#include <cstdlib>
#include <thread>

namespace fg {
namespace {

constexpr Duration longestStart = 2min;

Topology nodeTopology()
{
    const char* root = std::getenv("FEEDGAUGE_PROBE_ROOT");
    return {root != nullptr ? root : ""};
}

class NodeGpus final : public GpuEquipment {
public:
    NodeGpus(const WorkloadSettings& settings, const Mount& mount)
    {
        if (settings.isOn("real_gpus")) {
            steps_.emplace(settings);
        }
        if (isGpuEngine(settings.choice("engine"))) {
            engines_.emplace(settings, mount, nodeTopology());
        }
    }

    GpuLink* link() override { return steps_ ? steps_->link() : nullptr; }

    void equip(CrewOrders& orders, Facts& facts) override
    {
        facts[fact::cudaVersion] = cuda::driver().version;
        if (cuda::driver().standsIn) {
            facts[fact::gpuStandIn] = "CUDA";
        }
        if (steps_) {
            orders.wrapEngine = [this](std::unique_ptr<Engine> inner, const EngineSetup& setup) {
                return steps_->wrap(std::move(inner), setup);
            };
            orders.meters.push_back(steps_->meter());
            facts.merge(steps_->facts());
        }
        if (engines_) {
            equipWithEngines(orders, facts);
        }
    }

private:
    void equipWithEngines(CrewOrders& orders, Facts& facts)
    {
        orders.makeEngine = [this](const CrewSetup& setup, std::size_t worker) {
            return engines_->make(setup, worker);
        };
        orders.factsOfEngines = [this] { return engines_->facts(); };
        orders.meters.push_back(engines_->meter());
        // cuFile takes only real files, and any other engine's ceiling would be one that it does not have.
        orders.hasCeiling = !engines_->usesCufile();
        if (const std::string root = nodeTopology().root; !root.empty()) {
            facts[fact::simulatedRoot] = root;
        }
    }

    std::optional<RealGpus> steps_;
    std::optional<GpuEngines> engines_;
};

/// Eight GPUs without persistence mode can take longer to start than the workbench waits for silent storage.
std::jthread keepMoving(Effort* effort)
{
    return std::jthread([effort](const std::stop_token& stop) {
        const Duration until = monotonicNow() + longestStart;
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleeper;
        try {
            for (; effort != nullptr && !stop.stop_requested() && monotonicNow() < until; effort->advance({})) {
                sleeper.wait_for(lock, stop, 1s, [] { return false; });
            }
        } catch (const Cancelled&) {
            return;
        }
    });
}

void check(const WorkloadSettings& settings, const Workloads& workloads, const TrialSite& site)
{
    std::jthread starting = keepMoving(site.effort);
    if (settings.isOn("real_gpus")) {
        checkRealGpus(settings);
    }
    if (isGpuEngine(settings.choice("engine"))) {
        GpuEngines engines(settings, site.mount, nodeTopology());
        engines.requireRoom(workloads);
        starting.request_stop();
        if (site.home != nullptr) {
            tryGpuTransfer(engines, workloads.front()->needs(), settings.choice("cache") == "direct", *site.home);
        }
    }
}

std::unique_ptr<GpuEquipment> openNodeGpus(const WorkloadSettings& settings, const Mount& mount)
{
    return std::make_unique<NodeGpus>(settings, mount);
}

} // namespace

void addGpus()
{
    cufile::silenceLog();
    setGpuHook({check, openNodeGpus});
}

} // namespace fg

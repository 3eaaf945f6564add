#include "agents/session/gpu_hook.h"

#include "core/measure/error.h"
#include "core/settings/gpu_use.h"

namespace fg {
namespace {

GpuHook installed;

const GpuHook& hook()
{
    if (installed.open == nullptr) {
        throw Error("this node lacks feedgauge-agent-dynamic: the static agent cannot load CUDA. Install both agents "
                    "beside feedgauge.");
    }
    return installed;
}

} // namespace

void setGpuHook(GpuHook hook)
{
    installed = hook;
}

void checkGpus(const WorkloadSettings& settings, const Workloads& workloads, const TrialSite& site)
{
    if (usesRealGpus(settings)) {
        hook().check(settings, workloads, site);
    }
}

std::unique_ptr<GpuEquipment> openGpus(const WorkloadSettings& settings, const Mount& mount)
{
    return usesRealGpus(settings) ? hook().open(settings, mount) : nullptr;
}

} // namespace fg

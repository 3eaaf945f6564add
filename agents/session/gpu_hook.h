#pragma once

#include "agents/load/crew.h"
#include "agents/probes/mounts.h"
#include "core/record/run.h"

namespace fg {

/// What one run holds of the node's GPUs. It outlives the run's workloads and its crew.
class GpuEquipment : Immovable {
public:
    virtual ~GpuEquipment() = default;

    /// For Job::gpus. Null unless the steps run on them.
    virtual GpuLink* link() = 0;
    /// Adds to orders that are otherwise complete, and to the run's facts.
    virtual void equip(CrewOrders& orders, Facts& facts) = 0;
};

/// Where a check may try a transfer.
struct TrialSite {
    Mount mount;
    /// Null on a device, in a bucket, and in a folder that is only read.
    const Folder* home = nullptr;
    /// Kept moving while the GPUs start, if there is one.
    Effort* effort = nullptr;
};

/// How the dynamic agent reaches GPUs. Both throw Error, naming what the node lacks.
struct GpuHook {
    void (*check)(const WorkloadSettings&, const Workloads&, const TrialSite&) = nullptr;
    std::unique_ptr<GpuEquipment> (*open)(const WorkloadSettings&, const Mount&) = nullptr;
};

/// Before any thread starts.
void setGpuHook(GpuHook hook);

/// Does nothing for settings that need no GPU.
void checkGpus(const WorkloadSettings& settings, const Workloads& workloads, const TrialSite& site);
/// Null for such settings. `mount` is that of the storage under load.
std::unique_ptr<GpuEquipment> openGpus(const WorkloadSettings& settings, const Mount& mount);

} // namespace fg

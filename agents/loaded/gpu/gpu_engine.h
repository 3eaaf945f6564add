#pragma once

#include "agents/load/crew.h"
#include "agents/loaded/gpu/gpu_meter.h"
#include "agents/loaded/gpu/passage.h"
#include "agents/loaded/gpu/placement.h"

namespace fg {

/// Makes one run's engines `cuda` or `cufile`, and outlives them. Failures throw Error.
class GpuEngines : Immovable {
public:
    GpuEngines(const WorkloadSettings& settings, const Mount& mount, const Topology& topology);

    /// Any thread may call this.
    std::unique_ptr<Engine> make(const CrewSetup& setup, std::size_t worker);
    /// Throws unless the GPUs have the memory free for these workers' buffers.
    void requireRoom(const Workloads& workloads) const;

    [[nodiscard]] bool usesCufile() const { return cufile_; }
    [[nodiscard]] const std::shared_ptr<GpuMeter>& meter() const { return meter_; }
    /// Once the engines are made.
    [[nodiscard]] Facts facts() const;

private:
    const CopyQueues& queuesOf(int gpu, bool dry);

    bool cufile_;
    GpuPlacement placement_;
    std::shared_ptr<GpuMeter> meter_;
    mutable std::mutex mutex_;
    std::map<int, CopyQueues> queues_;
    std::set<int> used_;
};

} // namespace fg

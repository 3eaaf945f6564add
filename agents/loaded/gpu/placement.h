#pragma once

#include "agents/loaded/nvidia/cuda.h"
#include "agents/probes/topology.h"
#include "core/record/run.h"

#include <set>

namespace fg {

/// Which of a node's GPUs hold a run's buffers.
class GpuPlacement {
public:
    /// Throws Error when the settings name a GPU that is not among `gpus`.
    GpuPlacement(const WorkloadSettings& settings, std::vector<cuda::Gpu> gpus, const Mount& mount,
                 const Topology& topology);

    /// For a worker that has `buffers` of them.
    [[nodiscard]] int gpuOf(std::size_t worker, std::uint32_t buffers, std::uint32_t slot) const;
    /// About those that did get a buffer.
    [[nodiscard]] Facts facts(const std::set<int>& used) const;

private:
    void chooseNearest(const Mount& mount);

    WorkloadSettings settings_;
    std::vector<cuda::Gpu> gpus_;
    std::string root_;
    std::vector<Adapter> adapters_;
    /// Taken in turn. Empty when each slot belongs to a real GPU of a training job.
    std::vector<unsigned> chosen_;
    std::string reason_;
};

} // namespace fg

#include "agents/loaded/steps/real_gpus.h"

#include "agents/loaded/nvidia/cuda.h"
#include "agents/loaded/steps/step_kernel.h"
#include "agents/loaded/steps/stepping_engine.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <utility>

namespace fg {

void checkRealGpus(const WorkloadSettings& training)
{
    const std::size_t present = cuda::driver().gpus.size();
    const std::uint64_t wanted = training.count("gpus");
    if (wanted > present) {
        throw Error(
            fmt::format("this node lacks GPUs: real_gpus needs {}, and CUDA shows {}. Lower gpus, or in a search "
                        "its most; or look at CUDA_VISIBLE_DEVICES there.",
                        wanted, present));
    }
    const Bytes room = roomForBatches(training);
    for (int gpu = 0; std::cmp_less(gpu, wanted); ++gpu) {
        cuda::enter(gpu);
        std::size_t available = 0;
        std::size_t total = 0;
        cuda::require(cuda::api().memGetInfo(&available, &total), fmt::format("see the memory of GPU {}", gpu));
        if (room.count > available) {
            throw Error(fmt::format("this node lacks GPU memory: two batches take {}, and GPU {} has {} free of {}. "
                                    "Lower batch_size, or end what else uses that GPU.",
                                    format(room), gpu, format(Bytes{available}), format(Bytes{total})));
        }
    }
    // The driver's compiler is a library of its own, which a container can lack.
    const cuda::Kernel compiled(stepPtx, stepKernelName);
}

RealGpus::RealGpus(WorkloadSettings training) : settings_(std::move(training))
{
    checkRealGpus(settings_);
}

std::unique_ptr<Engine> RealGpus::wrap(std::unique_ptr<Engine> inner, const EngineSetup& setup)
{
    return makeSteppingEngine(std::move(inner), setup, settings_, desk_, switch_);
}

Facts RealGpus::facts() const
{
    std::vector<std::string> used;
    for (const cuda::Gpu& gpu : std::span(cuda::driver().gpus).first(settings_.count("gpus"))) {
        used.push_back(fmt::format("{} ({})", gpu.busId, gpu.name));
    }
    return {{"steps.gpus", join(used, ", ")}};
}

} // namespace fg

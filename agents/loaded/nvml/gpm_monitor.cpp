#include "agents/loaded/nvml/gpm_monitor.h"

#include "agents/loaded/nvml/nvml_library.h"
#include "core/record/signals/gpus.h"

#include <fmt/core.h>

#include <utility>

namespace fg {
namespace {

using nvml::Answer;
using nvml::GpmId;

/// The GPU refreshes its counters every 100 ms.
constexpr Duration shortestSpan = 110ms;

struct GpmSignal {
    GpmId id;
    const char* name;
    double scale = 1;
};

constexpr std::array wanted{
    GpmSignal{GpmId::SmActive, sig::gpuActivePercent},
    GpmSignal{GpmId::TensorActive, sig::gpuTensorPercent},
    GpmSignal{GpmId::MemoryActive, sig::gpuMemoryActivePercent},
    GpmSignal{GpmId::PcieReceived, sig::gpuPcieReceivedBytes, mib},
    GpmSignal{GpmId::PcieSent, sig::gpuPcieSentBytes, mib},
};

std::string refusal(Answer answer)
{
    return fmt::format("NVML refused a GPU's performance counters ({}). Name dcgm in [telemetry].",
                       nvml::wordsFor(answer));
}

} // namespace

GpmMonitor::GpmMonitor(const nvml::Functions& functions, nvml::DeviceHandle device) : nvml_(functions), device_(device)
{
    nvml::GpmSupport support;
    if (nvml_.gpmSupport == nullptr || nvml_.gpmAllocate == nullptr || nvml_.gpmFree == nullptr ||
        nvml_.gpmSample == nullptr || nvml_.gpmFigures == nullptr) {
        absence_ = "this driver's NVML is too old to give activity. Update it, or name dcgm in [telemetry].";
        return;
    }
    Answer answer = nvml_.gpmSupport(device_, &support);
    if (answer == Answer::Success && support.isSupported == 0) {
        absence_ = "NVML gives activity only on Hopper and later, and not for this GPU. Name dcgm in [telemetry].";
        return;
    }
    for (nvml::SampleHandle* sample : {&question_.earlier, &question_.later}) {
        answer = answer == Answer::Success ? nvml_.gpmAllocate(sample) : answer;
    }
    givesTraffic_ = answer == Answer::Success;
    absence_ = givesTraffic_ ? "" : refusal(answer);
}

GpmMonitor::~GpmMonitor()
{
    for (nvml::SampleHandle sample : {question_.earlier, question_.later}) {
        if (sample != nullptr) {
            nvml_.gpmFree(sample);
        }
    }
}

void GpmMonitor::read(Gauges& gauges, const std::string& gpu)
{
    if (!absence_.empty()) {
        gauges.lacks("activity", absence_);
        return;
    }
    if (earlierAt_ && monotonicNow() - *earlierAt_ < shortestSpan) {
        return;
    }
    if (const Answer answer = nvml_.gpmSample(device_, question_.later); answer != Answer::Success) {
        gauges.lacks("activity", refusal(answer));
        earlierAt_.reset();
        givesTraffic_ = false;
        return;
    }
    if (std::exchange(earlierAt_, monotonicNow())) {
        giveFigures(gauges, gpu);
    }
    std::swap(question_.earlier, question_.later);
}

void GpmMonitor::giveFigures(Gauges& gauges, const std::string& gpu)
{
    question_.count = wanted.size();
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        question_.figures.at(index) = {.id = wanted.at(index).id};
    }
    const Answer whole = nvml_.gpmFigures(&question_);
    givesTraffic_ = true;
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        const GpmSignal& signal = wanted.at(index);
        const nvml::GpmFigure& figure = question_.figures.at(index);
        if (const Answer answer = whole == Answer::Success ? figure.answer : whole; answer == Answer::Success) {
            gauges.level(signal.name, gpu, figure.value * signal.scale);
        } else if (signal.id == GpmId::PcieReceived || signal.id == GpmId::PcieSent) {
            givesTraffic_ = false;
        } else {
            gauges.lacks("activity", refusal(answer));
        }
    }
}

} // namespace fg

#include "agents/loaded/nvml/nvml_probe.h"

#include "agents/loaded/nvml/gpm_monitor.h"
#include "agents/loaded/nvml/nvml_library.h"
#include "agents/telemetry/probes.h"
#include "core/measure/error.h"
#include "core/record/gpu_io.h"
#include "core/record/signals/gpus.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace fg {
namespace {

using nvml::Answer;

constexpr unsigned mostGpus = 64;
/// Without GPM, each GPU's traffic takes 40 ms to read. More would make the whole reading late for its beat.
constexpr std::size_t trafficSamplesPerReading = 2;

struct WatchedGpu {
    WatchedGpu(const nvml::Functions& functions, nvml::DeviceHandle handle, unsigned index)
        : name("gpu" + std::to_string(index)), device(handle), monitor(functions, handle)
    {
    }

    std::string name;
    nvml::DeviceHandle device;
    GpmMonitor monitor;
};

/// What a missing function answers too.
template <typename Function, typename... Parameters>
Answer ask(Function* function, Parameters... parameters)
{
    return function != nullptr ? function(parameters...) : Answer::NotSupported;
}

/// Notes the lack, unless NVML answered.
bool has(Gauges& gauges, const WatchedGpu& gpu, const char* part, Answer answer, const char* advice = "")
{
    if (answer != Answer::Success) {
        gauges.lacks(part, fmt::format("NVML has none for {}: {}.{}", gpu.name, nvml::wordsFor(answer),
                                       answer == Answer::GpuIsLost ? " Try nvidia-smi on the node." : advice));
    }
    return answer == Answer::Success;
}

class NvmlProbe : public Probe {
public:
    NvmlProbe() : nvml_(nvml::started())
    {
        unsigned count = 0;
        if (const Answer answer = nvml_.deviceCount(&count); answer != Answer::Success) {
            throw Error(fmt::format("NVML cannot count the GPUs: {}.", nvml::wordsFor(answer)));
        }
        // A job's cgroup may close some GPUs to it.
        for (unsigned index = 0; index < std::min(count, mostGpus); ++index) {
            nvml::DeviceHandle device = nullptr;
            if (const Answer answer = nvml_.deviceAt(index, &device); answer == Answer::Success) {
                gpus_.emplace_back(nvml_, device, index);
            } else {
                closed_ = fmt::format("NVML cannot open gpu{}: {}.", index, nvml::wordsFor(answer));
            }
        }
        if (gpus_.empty()) {
            throw Error(closed_.empty() ? "this node lacks a GPU that NVML sees." : closed_);
        }
    }

    void describe(Facts& facts) override
    {
        if (nvml::isStandIn()) {
            facts[fact::gpuStandIn] = "NVML";
        }
        for (const auto& [name, version] : {std::pair{fact::gpuDriverAsSeen, nvml_.driverVersion},
                                            std::pair{fact::nvmlVersion, nvml_.libraryVersion}}) {
            if (std::array<char, 96> text{}; version(text.data(), text.size() - 1) == Answer::Success) {
                facts[name] = std::string(text.begin(), std::ranges::find(text, '\0'));
            }
        }
    }

    void read(Gauges& gauges) override
    {
        if (!closed_.empty()) {
            gauges.lacks("some", closed_);
        }
        std::vector<const WatchedGpu*> withoutTraffic;
        for (WatchedGpu& gpu : gpus_) {
            readLevels(gauges, gpu);
            gpu.monitor.read(gauges, gpu.name);
            if (!gpu.monitor.givesTraffic()) {
                withoutTraffic.push_back(&gpu);
            }
        }
        for (std::size_t taken = 0; taken < std::min(withoutTraffic.size(), trafficSamplesPerReading); ++taken) {
            sampleTraffic(gauges, *withoutTraffic[turn_++ % withoutTraffic.size()]);
        }
    }

    [[nodiscard]] Duration leastPause() const override { return 500ms; }

private:
    void readLevels(Gauges& gauges, const WatchedGpu& gpu) const
    {
        if (nvml::UtilisationRates rates; has(gauges, gpu, "utilisation", nvml_.utilisation(gpu.device, &rates),
                                              " Under MIG, name dcgm in [telemetry].")) {
            gauges.level(sig::gpuUtilisationPercent, gpu.name, rates.anyKernel);
        }
        if (nvml::MemoryUse use{.version = nvml::memoryUseVersion};
            has(gauges, gpu, "memory", ask(nvml_.memory, gpu.device, &use))) {
            gauges.level(sig::gpuMemoryBytes, gpu.name, static_cast<double>(use.used));
        }
        if (unsigned celsius = 0;
            has(gauges, gpu, "temperature", ask(nvml_.temperature, gpu.device, nvml::Sensor::Die, &celsius))) {
            gauges.level(sig::gpuTemperature, gpu.name, celsius);
        }
        if (unsigned milliwatts = 0; has(gauges, gpu, "power", nvml_.power(gpu.device, &milliwatts))) {
            gauges.level(sig::gpuPower, gpu.name, milliwatts / 1000.0);
        }
        if (unsigned long long reasons = 0;
            has(gauges, gpu, "throttling", ask(nvml_.clockReasons, gpu.device, &reasons))) {
            const bool isHot = (reasons & (nvml::slowedForHeatBySoftware | nvml::slowedForHeatByHardware)) != 0;
            gauges.level(sig::gpuThrottledPercent, gpu.name, isHot ? 100 : 0);
        }
    }

    void sampleTraffic(Gauges& gauges, const WatchedGpu& gpu) const
    {
        for (const auto& [way, signal] : {std::pair{nvml::PcieWay::Received, sig::gpuPcieReceivedBytes},
                                          std::pair{nvml::PcieWay::Sent, sig::gpuPcieSentBytes}}) {
            if (unsigned rate = 0; has(gauges, gpu, "traffic", nvml_.pcieThroughput(gpu.device, way, &rate))) {
                gauges.level(signal, gpu.name, static_cast<double>(rate) * kib);
            }
        }
    }

    const nvml::Functions& nvml_;
    std::deque<WatchedGpu> gpus_;
    std::string closed_;
    std::size_t turn_ = 0;
};

/// nvidia-smi, with the reason why it is not NVML.
class SecondBestProbe : public Probe {
public:
    SecondBestProbe(std::unique_ptr<Probe> probe, std::string reason)
        : probe_(std::move(probe)), reason_(std::move(reason))
    {
    }

    void describe(Facts& facts) override { probe_->describe(facts); }
    void read(Gauges& gauges) override
    {
        gauges.lacks("nvml", reason_);
        probe_->read(gauges);
    }

private:
    std::unique_ptr<Probe> probe_;
    std::string reason_;
};

} // namespace

std::unique_ptr<Probe> openNvmlProbe(const ProbeScene& scene)
{
    std::string reason;
    try {
        return std::make_unique<NvmlProbe>();
    } catch (const Error& error) {
        reason = error.what();
    }
    try {
        return std::make_unique<SecondBestProbe>(openNvidiaSmiProbe(scene), reason);
    } catch (const Error& error) {
        throw Error(fmt::format("{} Also, {}", reason, error.what()));
    }
}

} // namespace fg

#include "core/record/signals/gpus.h"

#include "core/record/gpu_tried.h"
#include "core/record/signals/catalogue.h"

#include <array>

namespace fg {
namespace {

constexpr std::array gpuSignals{
    SignalKind{sig::gpuUtilisationPercent, "Utilisation", Unit::Percent, "NVML, or nvidia-smi: utilization.gpu"},
    SignalKind{sig::gpuActivePercent, "Multiprocessors active", Unit::Percent, "NVML's GPM, or DCGM_FI_PROF_SM_ACTIVE"},
    SignalKind{sig::gpuTensorPercent, "Tensor cores active", Unit::Percent, "NVML's GPM"},
    SignalKind{sig::gpuMemoryActivePercent, "Memory bandwidth in use", Unit::Percent, "NVML's GPM"},
    SignalKind{sig::gpuPcieReceivedBytes, "Received over PCIe", Unit::BytesPerSecond,
               "NVML's GPM, or its 20 ms samples"},
    SignalKind{sig::gpuPcieSentBytes, "Sent over PCIe", Unit::BytesPerSecond, "NVML's GPM, or its 20 ms samples"},
    SignalKind{sig::gpuMemoryBytes, "Memory in use", Unit::Size, "NVML, or nvidia-smi: memory.used"},
    SignalKind{sig::gpuTemperature, "Temperature", Unit::Celsius, "NVML, or nvidia-smi: temperature.gpu"},
    SignalKind{sig::gpuPower, "Power", Unit::Watts, "NVML, or nvidia-smi: power.draw"},
    SignalKind{sig::gpuThrottledPercent, "Slowed by heat", Unit::Percent,
               "NVML, or nvidia-smi: clocks_event_reasons, the two thermal slowdowns"},
};

constexpr std::array gdsSignals{
    SignalKind{sig::gdsReadBytes, "Read", Unit::BytesPerSecond, "/proc/driver/nvidia-fs/stats: readMiB"},
    SignalKind{sig::gdsWriteBytes, "Written", Unit::BytesPerSecond, "/proc/driver/nvidia-fs/stats: writeMiB"},
    SignalKind{sig::gdsErrors, "Errors", Unit::PerSecond, "/proc/driver/nvidia-fs/stats: err of reads and writes"},
    SignalKind{sig::gdsSupported, "Has a direct path", Unit::Number, "gdscheck -p"},
    SignalKind{sig::gdsBypass, "May bypass nvidia-fs", Unit::Number, "gdscheck -p"},
};

constexpr std::string_view untried = "Untried on a GPU: only on recorded output.";

constexpr std::array probes{
    ProbeKind{"gpus", "GPUs", "NVML, in the dynamic agent; or else nvidia-smi on PATH. GPM takes Hopper or later.",
              tried::gpuProbe, gpuSignals},
    ProbeKind{"dcgm",
              "GPUs, from DCGM",
              "dcgm-exporter, named by dcgm in [telemetry]. It gives signals of the gpus probe, where that does not.",
              untried,
              {}},
    ProbeKind{"gds", "GPUDirect Storage", "nvidia-fs with rw_stats_enabled set to 1, and gdscheck.", untried,
              gdsSignals},
};

} // namespace

std::span<const ProbeKind> gpuProbeKinds()
{
    return probes;
}

} // namespace fg

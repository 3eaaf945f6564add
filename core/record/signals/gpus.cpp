#include "core/record/signals/gpus.h"

#include "core/record/signals/catalogue.h"

#include <array>

namespace fg {
namespace {

constexpr std::array gpuSignals{
    SignalKind{sig::gpuUtilisationPercent, "Utilisation", Unit::Percent, "nvidia-smi: utilization.gpu"},
    SignalKind{sig::gpuMemoryBytes, "Memory in use", Unit::Size, "nvidia-smi: memory.used"},
    SignalKind{sig::gpuTemperature, "Temperature", Unit::Celsius, "nvidia-smi: temperature.gpu"},
    SignalKind{sig::gpuPower, "Power", Unit::Watts, "nvidia-smi: power.draw"},
    SignalKind{sig::gpuThrottledPercent, "Slowed by heat", Unit::Percent,
               "nvidia-smi: clocks_event_reasons, the two thermal slowdowns"},
};

constexpr std::array dcgmSignals{
    SignalKind{sig::gpuActivePercent, "Multiprocessors active", Unit::Percent, "DCGM_FI_PROF_SM_ACTIVE"},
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
    ProbeKind{"gpus", "GPUs", "nvidia-smi on PATH.", untried, gpuSignals},
    ProbeKind{"dcgm", "GPUs, from DCGM",
              "dcgm-exporter, named by dcgm in [telemetry]. It also gives the signals of the gpus probe.", untried,
              dcgmSignals},
    ProbeKind{"gds", "GPUDirect Storage", "nvidia-fs with rw_stats_enabled set to 1, and gdscheck.", untried,
              gdsSignals},
};

} // namespace

std::span<const ProbeKind> gpuProbeKinds()
{
    return probes;
}

} // namespace fg

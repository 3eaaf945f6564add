#pragma once

#include <array>

// As much of NVML's binary interface as we call. tests/stand_ins/header_checks/nvml_check.cpp holds it to nvml.h.
namespace fg::nvml {

// NOLINTBEGIN(performance-enum-size): the sizes are NVML's.
enum class Answer : unsigned { Success = 0, NotSupported = 3, NoPermission = 4, DriverNotLoaded = 9, GpuIsLost = 15 };

struct OpaqueDevice;
struct OpaqueSample;
using DeviceHandle = OpaqueDevice*;
/// The counters of GPM, the performance monitor of Hopper and later, at one moment.
using SampleHandle = OpaqueSample*;

enum class Sensor : unsigned { Die = 0 };
/// As the GPU sees it.
enum class PcieWay : unsigned { Sent = 0, Received = 1 };

struct UtilisationRates {
    unsigned anyKernel = 0;
    unsigned memory = 0;
};

/// NVML knows some structures by their size and number.
template <typename Structure>
constexpr unsigned versionOf(unsigned number)
{
    return static_cast<unsigned>(sizeof(Structure)) | (number << 24U);
}

/// `used` leaves out what the driver reserves, as nvidia-smi does.
struct MemoryUse {
    unsigned version = 0;
    unsigned long long total = 0;
    unsigned long long reserved = 0;
    unsigned long long free = 0;
    unsigned long long used = 0;
};
inline constexpr unsigned memoryUseVersion = versionOf<MemoryUse>(2);

inline constexpr unsigned long long slowedForHeatBySoftware = 0x20;
inline constexpr unsigned long long slowedForHeatByHardware = 0x40;

/// The first three are in percent, and the others in MiB/s.
enum class GpmId : unsigned {
    Unset = 0,
    SmActive = 2,
    TensorActive = 5,
    MemoryActive = 10,
    PcieSent = 20,
    PcieReceived = 21
};
// NOLINTEND(performance-enum-size)

struct GpmSupport {
    unsigned version = 1;
    unsigned isSupported = 0;
};

struct GpmFigure {
    GpmId id{};
    Answer answer{};
    double value = 0;
    std::array<char*, 3> names{};
};

struct GpmQuestion {
    unsigned version = 1;
    unsigned count = 0;
    SampleHandle earlier = nullptr;
    SampleHandle later = nullptr;
    /// NVML's own array grows with every release, while `version` stays 1. This leaves it room.
    std::array<GpmFigure, 1024> figures{};
};

/// Those from `memory` on are null where the driver is too old.
struct Functions {
    Answer (*init)() = nullptr;
    const char* (*errorString)(Answer) = nullptr;
    Answer (*driverVersion)(char* text, unsigned size) = nullptr;
    Answer (*libraryVersion)(char* text, unsigned size) = nullptr;
    Answer (*deviceCount)(unsigned* count) = nullptr;
    Answer (*deviceAt)(unsigned index, DeviceHandle* device) = nullptr;
    Answer (*utilisation)(DeviceHandle, UtilisationRates* rates) = nullptr;
    Answer (*power)(DeviceHandle, unsigned* milliwatts) = nullptr;
    /// It counts for 20 ms, and waits that long.
    Answer (*pcieThroughput)(DeviceHandle, PcieWay, unsigned* kibPerSecond) = nullptr;

    Answer (*memory)(DeviceHandle, MemoryUse* use) = nullptr;
    Answer (*temperature)(DeviceHandle, Sensor, unsigned* celsius) = nullptr;
    Answer (*clockReasons)(DeviceHandle, unsigned long long* reasons) = nullptr;
    Answer (*gpmSupport)(DeviceHandle, GpmSupport* support) = nullptr;
    Answer (*gpmAllocate)(SampleHandle* sample) = nullptr;
    Answer (*gpmFree)(SampleHandle) = nullptr;
    Answer (*gpmSample)(DeviceHandle, SampleHandle) = nullptr;
    Answer (*gpmFigures)(GpmQuestion* question) = nullptr;
};

} // namespace fg::nvml

// Each member of Functions with its symbol, for the loader and the check alike.
#define FG_NVML_REQUIRED(EACH)                                                                                         \
    EACH(init, nvmlInit_v2)                                                                                            \
    EACH(errorString, nvmlErrorString)                                                                                 \
    EACH(driverVersion, nvmlSystemGetDriverVersion)                                                                    \
    EACH(libraryVersion, nvmlSystemGetNVMLVersion)                                                                     \
    EACH(deviceCount, nvmlDeviceGetCount_v2)                                                                           \
    EACH(deviceAt, nvmlDeviceGetHandleByIndex_v2)                                                                      \
    EACH(utilisation, nvmlDeviceGetUtilizationRates)                                                                   \
    EACH(power, nvmlDeviceGetPowerUsage)                                                                               \
    EACH(pcieThroughput, nvmlDeviceGetPcieThroughput)

// Of two symbols for one member, the first that is there stands.
#define FG_NVML_OPTIONAL(EACH)                                                                                         \
    EACH(memory, nvmlDeviceGetMemoryInfo_v2)                                                                           \
    EACH(temperature, nvmlDeviceGetTemperature)                                                                        \
    EACH(clockReasons, nvmlDeviceGetCurrentClocksEventReasons)                                                         \
    EACH(clockReasons, nvmlDeviceGetCurrentClocksThrottleReasons)                                                      \
    EACH(gpmSupport, nvmlGpmQueryDeviceSupport)                                                                        \
    EACH(gpmAllocate, nvmlGpmSampleAlloc)                                                                              \
    EACH(gpmFree, nvmlGpmSampleFree)                                                                                   \
    EACH(gpmSample, nvmlGpmSampleGet)                                                                                  \
    EACH(gpmFigures, nvmlGpmMetricsGet)

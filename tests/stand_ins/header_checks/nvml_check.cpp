// With this, nvml.h declares each symbol under its own name. Otherwise macros would pass an old symbol for the newest.
#define NVML_NO_UNVERSIONED_FUNC_DEFS

#include "agents/loaded/nvml/nvml_abi.h"
#include "tests/stand_ins/header_checks/same_type.h"

#include <nvml.h>

// Older drivers have only the deprecated symbols.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define CHECK_ENUM(Ours, Theirs) FG_SAME_STRUCT(fg::nvml::Ours, Theirs)
#define CHECK_CONSTANT(ours, theirs) static_assert(static_cast<long long>(ours) == static_cast<long long>(theirs));
#define CHECK_FUNCTION(member, symbol)                                                                                 \
    static_assert(checks::same<decltype(Functions::member), decltype(&::symbol)>, #symbol);

CHECK_ENUM(Answer, nvmlReturn_t)
CHECK_ENUM(Sensor, nvmlTemperatureSensors_t)
CHECK_ENUM(PcieWay, nvmlPcieUtilCounter_t)
FG_SAME_HANDLE(fg::nvml::OpaqueDevice, nvmlDevice_st)
FG_SAME_HANDLE(fg::nvml::OpaqueSample, nvmlGpmSample_st)
FG_SAME_STRUCT(fg::nvml::UtilisationRates, nvmlUtilization_t)
FG_SAME_STRUCT(fg::nvml::MemoryUse, nvmlMemory_v2_t)
FG_SAME_STRUCT(fg::nvml::GpmSupport, nvmlGpmSupport_t)
FG_SAME_STRUCT(fg::nvml::GpmFigure, nvmlGpmMetric_t)
// Ours is longer on purpose.
static_assert(sizeof(fg::nvml::GpmQuestion) >= sizeof(nvmlGpmMetricsGet_t));
static_assert(offsetof(fg::nvml::GpmQuestion, figures) == offsetof(nvmlGpmMetricsGet_t, metrics));
FG_SAME_HANDLE(fg::nvml::GpmQuestion, nvmlGpmMetricsGet_t)

namespace fg::nvml {

FG_NVML_REQUIRED(CHECK_FUNCTION)
FG_NVML_OPTIONAL(CHECK_FUNCTION)

CHECK_CONSTANT(Answer::Success, NVML_SUCCESS)
CHECK_CONSTANT(Answer::NotSupported, NVML_ERROR_NOT_SUPPORTED)
CHECK_CONSTANT(Answer::NoPermission, NVML_ERROR_NO_PERMISSION)
CHECK_CONSTANT(Answer::DriverNotLoaded, NVML_ERROR_DRIVER_NOT_LOADED)
CHECK_CONSTANT(Answer::GpuIsLost, NVML_ERROR_GPU_IS_LOST)
CHECK_CONSTANT(Sensor::Die, NVML_TEMPERATURE_GPU)
CHECK_CONSTANT(PcieWay::Sent, NVML_PCIE_UTIL_TX_BYTES)
CHECK_CONSTANT(PcieWay::Received, NVML_PCIE_UTIL_RX_BYTES)
CHECK_CONSTANT(memoryUseVersion, nvmlMemory_v2)
CHECK_CONSTANT(slowedForHeatBySoftware, nvmlClocksEventReasonSwThermalSlowdown)
CHECK_CONSTANT(slowedForHeatByHardware, nvmlClocksThrottleReasonHwThermalSlowdown)
CHECK_CONSTANT(GpmId::SmActive, NVML_GPM_METRIC_SM_UTIL)
CHECK_CONSTANT(GpmId::TensorActive, NVML_GPM_METRIC_ANY_TENSOR_UTIL)
CHECK_CONSTANT(GpmId::MemoryActive, NVML_GPM_METRIC_DRAM_BW_UTIL)
CHECK_CONSTANT(GpmId::PcieSent, NVML_GPM_METRIC_PCIE_TX_PER_SEC)
CHECK_CONSTANT(GpmId::PcieReceived, NVML_GPM_METRIC_PCIE_RX_PER_SEC)
CHECK_CONSTANT(GpmSupport{}.version, NVML_GPM_SUPPORT_VERSION)
CHECK_CONSTANT(GpmQuestion{}.version, NVML_GPM_METRICS_GET_VERSION)

// NOLINTBEGIN(bugprone-sizeof-expression)
FG_SAME_FIELD(UtilisationRates, anyKernel, nvmlUtilization_t, gpu)
FG_SAME_FIELD(UtilisationRates, memory, nvmlUtilization_t, memory)
FG_SAME_FIELD(MemoryUse, version, nvmlMemory_v2_t, version)
FG_SAME_FIELD(MemoryUse, total, nvmlMemory_v2_t, total)
FG_SAME_FIELD(MemoryUse, reserved, nvmlMemory_v2_t, reserved)
FG_SAME_FIELD(MemoryUse, free, nvmlMemory_v2_t, free)
FG_SAME_FIELD(MemoryUse, used, nvmlMemory_v2_t, used)
FG_SAME_FIELD(GpmSupport, version, nvmlGpmSupport_t, version)
FG_SAME_FIELD(GpmSupport, isSupported, nvmlGpmSupport_t, isSupportedDevice)
FG_SAME_FIELD(GpmFigure, id, nvmlGpmMetric_t, metricId)
FG_SAME_FIELD(GpmFigure, answer, nvmlGpmMetric_t, nvmlReturn)
FG_SAME_FIELD(GpmFigure, value, nvmlGpmMetric_t, value)
FG_SAME_FIELD(GpmFigure, names, nvmlGpmMetric_t, metricInfo)
FG_SAME_FIELD(GpmQuestion, version, nvmlGpmMetricsGet_t, version)
FG_SAME_FIELD(GpmQuestion, count, nvmlGpmMetricsGet_t, numMetrics)
FG_SAME_FIELD(GpmQuestion, earlier, nvmlGpmMetricsGet_t, sample1)
FG_SAME_FIELD(GpmQuestion, later, nvmlGpmMetricsGet_t, sample2)
// NOLINTEND(bugprone-sizeof-expression)

} // namespace fg::nvml

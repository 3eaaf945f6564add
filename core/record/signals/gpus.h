#pragma once

// The signals of GPUs, and of GPUDirect Storage.
namespace fg::sig {

/// Of a GPU, such as "gpu0". Utilisation is the time in which any kernel ran, and says nothing of stall.
inline constexpr const char* gpuUtilisationPercent = "gpu.utilisation_percent";
inline constexpr const char* gpuActivePercent = "gpu.sm_active_percent";
inline constexpr const char* gpuTensorPercent = "gpu.tensor_active_percent";
/// The share of its memory's bandwidth that is in use.
inline constexpr const char* gpuMemoryActivePercent = "gpu.memory_active_percent";
inline constexpr const char* gpuPcieReceivedBytes = "gpu.pcie_received_bytes";
inline constexpr const char* gpuPcieSentBytes = "gpu.pcie_sent_bytes";
inline constexpr const char* gpuMemoryBytes = "gpu.memory_bytes";
inline constexpr const char* gpuTemperature = "gpu.temperature";
inline constexpr const char* gpuPower = "gpu.power";
/// 100 while its clocks are held down by heat, else 0.
inline constexpr const char* gpuThrottledPercent = "gpu.throttled_percent";

/// Of the node: what went through nvidia-fs.
inline constexpr const char* gdsReadBytes = "gds.read_bytes";
inline constexpr const char* gdsWriteBytes = "gds.write_bytes";
inline constexpr const char* gdsErrors = "gds.errors";
/// 1 where `gdscheck` says that the candidate's kind of storage has a direct path, 0 where it says that it has none.
inline constexpr const char* gdsSupported = "gds.supported";
/// 1 where the direct path may bypass nvidia-fs, so that flat counters prove nothing.
inline constexpr const char* gdsBypass = "gds.bypass";

} // namespace fg::sig

// What the probe `gpus` adds to a node's profile.
namespace fg::fact {

inline constexpr const char* gpuDriverAsSeen = "gpu.driver";
/// Absent where its figures come from nvidia-smi.
inline constexpr const char* nvmlVersion = "gpu.nvml";

} // namespace fg::fact

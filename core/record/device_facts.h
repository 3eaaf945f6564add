#pragma once

// More facts of a candidate that is a block device. Those that analysis reads are in run.h.
namespace fg::fact {

inline constexpr const char* deviceModel = "device.model";
inline constexpr const char* deviceTransport = "device.transport";
inline constexpr const char* deviceBytes = "device.size_bytes";
/// Where a partition begins on its disk; 0 for a whole disk.
inline constexpr const char* deviceStartBytes = "device.start_bytes";
inline constexpr const char* deviceBlockBytes = "device.logical_block_bytes";
/// One of the two values below.
inline constexpr const char* deviceAccess = "device.access";
inline constexpr const char* disposableAccess = "disposable";
inline constexpr const char* readOnlyAccess = "read-only";
/// Present when something else on the node uses a device that is only read: "nvme0n1p2 is mounted at /data".
inline constexpr const char* deviceUse = "device.other_use";

} // namespace fg::fact

#pragma once

// What lies under a candidate's path on one node. Each is absent where it cannot be told, and a list has ", " between
// its distinct values. The file system's type, options, size and free space are in run.h.
namespace fg::fact {

inline constexpr const char* pathPrefix = "path.";
/// From the top down: "xfs > dm-0 (LVM) > md0 (raid0) > nvme0n1, nvme1n1".
inline constexpr const char* pathLayers = "path.layers";
/// What leads to the lowest layer: "PCIe", "NVMe/TCP", "NVMe/RDMA", "NVMe/FC", "FC", "iSCSI", "SAS", "SATA", "virtio",
/// "NFS 4.2 over RDMA, nconnect=16", "Lustre over o2ib", "FUSE", "memory".
inline constexpr const char* pathTransport = "path.transport";
/// The drives at the bottom, by the kernel's names.
inline constexpr const char* pathDevices = "path.devices";
inline constexpr const char* pathModels = "path.models";
inline constexpr const char* pathSerials = "path.serials";
inline constexpr const char* pathFirmware = "path.firmware";
/// A hash that is equal, on any node and under any mount point, for the same file system or the same blocks of a
/// device. Two that differ prove nothing: a server may have two addresses.
inline constexpr const char* pathIdentity = "path.identity";
/// A hash that is equal for nodes under one running kernel, which see each other's traffic in its counters.
inline constexpr const char* boot = "boot";

} // namespace fg::fact

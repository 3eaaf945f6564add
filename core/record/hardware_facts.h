#pragma once

// What a node's profile says of its hardware. Values are for people to read, and stay the same from run to run.
namespace fg::fact {

/// "Ubuntu 22.04.4 LTS".
inline constexpr const char* os = "os";
inline constexpr const char* cpuModel = "cpu.model";
/// All that are in use, with commas. Absent where the kernel does not set the clocks.
inline constexpr const char* cpuGovernor = "cpu.governor";
/// A count.
inline constexpr const char* numaNodes = "numa.nodes";
/// Before a NUMA node's number: "CPUs 0-55,112-167, 1008 GiB".
inline constexpr const char* numaPrefix = "numa.";

/// A count. Absent where there is none.
inline constexpr const char* gpus = "gpus";
inline constexpr const char* gpuDriver = "gpu_driver";
/// Before a GPU's number, in order of address: "NVIDIA H100 80GB HBM3, at 0000:18:00.0, NUMA node 0".
inline constexpr const char* gpuPrefix = "gpu.";
/// Before an interface's name: "mlx5_core, 200 Gb/s, MTU 9000, firmware 28.39.1002, in bond0, NUMA node 0".
inline constexpr const char* nicPrefix = "nic.";
/// Before a port's name, such as "mlx5_0/1": "MT4129, InfiniBand, 400 Gb/s (4X NDR), firmware 28.39.1002, NUMA node 0".
inline constexpr const char* rdmaPrefix = "rdma.";
/// Before the address of a device whose link runs below its ability, and of no other:
/// "network card: x8 at 16 GT/s, but able to do x16 at 16 GT/s".
inline constexpr const char* pciePrefix = "pcie.";

/// Of the candidate's NFS mount: "tcp" or "rdma", and how many connections it has.
inline constexpr const char* nfsTransport = "nfs.transport";
inline constexpr const char* nfsConnections = "nfs.connections";
/// The other mount points whose traffic is in the same counters. Absent where there is none.
inline constexpr const char* nfsSharedWith = "nfs.shared_with";

} // namespace fg::fact

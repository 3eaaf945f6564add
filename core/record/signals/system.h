#pragma once

// The signals of a node's CPUs, memory and network.
namespace fg::sig {

/// Of all its CPUs together.
inline constexpr const char* cpuBusyPercent = "cpu.busy_percent";
inline constexpr const char* cpuBusyCores = "cpu.busy_cores";
inline constexpr const char* cpuBusiestPercent = "cpu.busiest_percent";
inline constexpr const char* cpuStealPercent = "cpu.steal_percent";
/// The share of the time in which some task waited.
inline constexpr const char* cpuPressurePercent = "pressure.cpu_percent";
inline constexpr const char* ioPressurePercent = "pressure.io_percent";
inline constexpr const char* pageCacheBytes = "memory.cached_bytes";
inline constexpr const char* dirtyBytes = "memory.dirty_bytes";

/// Of an interface. Its speed is in bytes per second, and absent where it has none.
inline constexpr const char* netRxBytes = "net.rx_bytes";
inline constexpr const char* netTxBytes = "net.tx_bytes";
inline constexpr const char* netSpeed = "net.speed";
inline constexpr const char* netDrops = "net.drops";
/// Frames both ways; and the share of the time of the priority and direction that was paused longest.
inline constexpr const char* netPauses = "net.pauses";
inline constexpr const char* netPausedPercent = "net.paused_percent";
/// A state, of an interface: "up", "down".
inline constexpr const char* netState = "net.state";
/// Of the node: those sent, and those sent again.
inline constexpr const char* tcpSegments = "tcp.segments";
inline constexpr const char* tcpRetransmits = "tcp.retransmits";

/// Of a port, such as "mlx5_0/1".
inline constexpr const char* rdmaRxBytes = "rdma.rx_bytes";
inline constexpr const char* rdmaTxBytes = "rdma.tx_bytes";
/// Both ways, and only where the driver counts no bytes.
inline constexpr const char* rdmaPackets = "rdma.packets";
inline constexpr const char* rdmaSpeed = "rdma.speed";
inline constexpr const char* rdmaRetransmits = "rdma.retransmits";
inline constexpr const char* rdmaDrops = "rdma.drops";
inline constexpr const char* rdmaCongestionMarks = "rdma.congestion_marks";
/// A state, of a port: "active", "down".
inline constexpr const char* rdmaState = "rdma.state";

} // namespace fg::sig

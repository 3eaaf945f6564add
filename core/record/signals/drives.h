#pragma once

// The signals of block devices, NVMe drives and their fabrics.
namespace fg::sig {

/// Of the devices under the path, or on a server of all that it has. A multipath device is one subject.
inline constexpr const char* diskReadBytes = "disk.read_bytes";
inline constexpr const char* diskWriteBytes = "disk.write_bytes";
inline constexpr const char* diskOps = "disk.ops";
/// The mean number of requests in flight, and the most that the device's queues take.
inline constexpr const char* diskQueue = "disk.queue";
inline constexpr const char* diskQueueLimit = "disk.queue_limit";
/// The mean, in nanoseconds.
inline constexpr const char* diskLatency = "disk.latency";
inline constexpr const char* diskBusyPercent = "disk.busy_percent";

/// Of a controller. Degrees Celsius; a drive that says 0 K has none.
inline constexpr const char* driveTemperature = "drive.temperature";
/// The share of the time in which it was throttled, or above its warning temperature.
inline constexpr const char* driveThrottledPercent = "drive.throttled_percent";
inline constexpr const char* driveSparePercent = "drive.spare_percent";
inline constexpr const char* driveWearPercent = "drive.wear_percent";
/// SMART's bits as a number: 1 spare, 2 temperature, 4 reliability, 8 read-only, 16 power-loss protection.
inline constexpr const char* driveCriticalWarning = "drive.critical_warning";
/// How often it would be written in full in a day, at the rate since the last reading.
inline constexpr const char* driveWritesPerDay = "drive.writes_per_day";
/// Since the run began, so the last value is the run's.
inline constexpr const char* driveWriteAmplification = "drive.write_amplification";

/// Of a subsystem: its paths that are live, and the most that it has had in the run.
inline constexpr const char* fabricLivePaths = "fabric.live_paths";
inline constexpr const char* fabricPaths = "fabric.paths";
inline constexpr const char* fabricReconnects = "fabric.reconnects";
/// A state, of a controller: "live", "connecting", "resetting".
inline constexpr const char* fabricState = "fabric.state";
/// A state, of a path to a namespace: "optimized", "non-optimized", "inaccessible", "persistent-loss", "change".
inline constexpr const char* fabricAna = "fabric.ana";

} // namespace fg::sig

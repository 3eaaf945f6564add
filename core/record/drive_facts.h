#pragma once

// The prefixes of what the probes of drives say in a node's profile. A value is a list of "name value", with ", ".
namespace fg::fact {

/// Of a block device, "drive.nvme0n1", or of an NVMe controller, "drive.nvme0".
inline constexpr const char* drivePrefix = "drive.";
/// Of an NVMe controller: its health and its lifetime's figures when the run began.
inline constexpr const char* driveReadingPrefix = "reading.drive.";
/// Of a controller that is reached over a fabric: transport, address, subsystem and timeouts.
inline constexpr const char* fabricPrefix = "fabric.";
/// Of the same: its state and that of its paths when the run began.
inline constexpr const char* fabricReadingPrefix = "reading.fabric.";
/// Of a subsystem that the node exports, by its NQN.
inline constexpr const char* exportPrefix = "export.";

} // namespace fg::fact

#pragma once

#include "core/record/run.h"

// What caveats, alerts and diagnosis agree on about the way to the storage.
namespace fg {

/// Of a controller, a path to a namespace, an interface or an RDMA port.
bool isWorkingState(std::string_view state);

/// Whether the node's path is known to reach its storage without any Ethernet or RDMA link.
bool avoidsNetwork(const RunNode& node);
/// Whether it leads to a block device over such a link.
bool hasNetworkDevice(const RunNode& node);
/// Whether it leads over SCSI paths that can be lost, whose states no probe reads.
bool hasUnwatchedPaths(const RunNode& node);

/// A virtual card makes its speed up, and a bonded RDMA port may give that of one member. Either can carry much more.
bool isCredibleSpeed(double speed, double carried);

} // namespace fg

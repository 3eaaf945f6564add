#pragma once

#include "agents/probes/block_device.h"

namespace fg {

/// What on this node uses the device or a part of it, such as "nvme0n1p2 is mounted at /data". Empty when nothing
/// shows; a program's O_EXCL does not. `root` stands before /dev, /proc and /sys.
std::string useOf(const std::string& root, const BlockDevice& device);

} // namespace fg

#pragma once

#include "core/conduct/conduct.h"

namespace fg {

bool isOnDevice(const Finding& finding);

/// Gives a problem to each of `members`, the findings on one disk, that would write to the same blocks as another.
void checkSharedDisk(std::span<const std::size_t> members, std::vector<Finding>& findings);

/// What is doubtful about the devices that will only be read.
std::vector<std::string> deviceWarnings(std::span<const Finding> findings);

} // namespace fg

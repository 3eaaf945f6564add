#pragma once

#include "core/record/run.h"

namespace fg {

/// One fact for each subsystem that Linux's NVMe target has set up. `root` stands before /sys.
Facts exportFacts(const std::string& root);

} // namespace fg

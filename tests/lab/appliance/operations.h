#pragma once

#include "core/measure/descriptor.h"
#include "tests/lab/appliance/rules.h"

#include <fuse.h>

namespace fg::lab {

/// What the operations expect as FUSE's private data.
struct Volume {
    Descriptor backing;
    Rules rules;
    /// Held from reading a file's size to changing it, so that growth is counted once.
    std::mutex resizing;
};

/// Passes each request on to the backing directory, as the rules allow.
fuse_operations volumeOperations();

} // namespace fg::lab

#pragma once

#include "core/measure/descriptor.h"

namespace fg {

/// The agent's main loop. It serves one workbench at a time, and returns when told to quit or when it has lingered
/// without one.
void serve(Descriptor listener);

} // namespace fg

#pragma once

#include "core/measure/descriptor.h"

namespace fg {

/// The agent's main loop. It serves one workbench at a time, and returns when told to quit or when it has waited in
/// vain for one. Meanwhile its work goes on, and what it reports is kept.
void serve(Descriptor listener);

} // namespace fg

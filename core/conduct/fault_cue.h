#pragma once

#include "core/conduct/conduct.h"
#include "core/record/fault_facts.h"

namespace fg {

/// What to show at this time of a run that goes as planned.
Cue cueAt(RunTime now, const StoredFault& fault);
/// For a run that ends now, while its operator may be making the fault. None if they have been told to undo it.
std::optional<Cue> cueOnEarlyEnd(RunTime now, const StoredFault& fault);

} // namespace fg

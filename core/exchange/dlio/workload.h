#pragma once

#include "core/exchange/conversion.h"

namespace fg {

/// A workload's YAML, or the configuration that a run of DLIO keeps of it.
bool isDlioWorkload(const SourceFile& source);
/// A `training` workload, or `checkpoint` ones if it does not train. Throws BadInput.
Conversion convertDlioWorkload(const SourceFile& source);

} // namespace fg

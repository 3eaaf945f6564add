#pragma once

#include "core/analysis/caveats/rules.h"

namespace fg::caveat {

/// Only for the engine `cufile`: of a command, it is seldom known what it meant to do.
Message gdsUnproven(const Result& result);

} // namespace fg::caveat

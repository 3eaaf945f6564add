#pragma once

#include "tests/bench/bench.h"

namespace fg::bench {

void largeProfilerTrace(Scorecard& scorecard);

} // namespace fg::bench

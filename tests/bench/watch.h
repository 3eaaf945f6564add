#pragma once

#include "tests/bench/bench.h"

namespace fg::bench {

void trainingWatchedFromOutside(Scorecard& scorecard);

} // namespace fg::bench

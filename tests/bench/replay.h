#pragma once

#include "tests/bench/bench.h"

namespace fg::bench {

void largeTracesToReplay(Scorecard& scorecard);

} // namespace fg::bench

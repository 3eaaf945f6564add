#pragma once

#include "tests/bench/bench.h"

namespace fg::bench {

void manyNodesDirectly(Scorecard& scorecard);
void manyNodesThroughABastion(Scorecard& scorecard);

} // namespace fg::bench

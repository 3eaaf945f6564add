#pragma once

#include "tests/bench/bench.h"

namespace fg::bench {

void wholeObjects(Scorecard& scorecard);
void rangesOfObjects(Scorecard& scorecard);

} // namespace fg::bench

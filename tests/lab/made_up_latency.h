#pragma once

#include "core/measure/histogram.h"
#include "core/measure/random.h"

#include <array>
#include <map>

namespace fg::lab {

/// Roughly normal, with mean 0 and deviation 1.
double noiseFrom(Random& random);

/// Two log-normal humps: the bulk, and a wider tail that holds 3% of the operations.
struct Latencies {
    double count = 0;
    double medianNanoseconds = 0;
    /// The tail's median over the bulk's.
    double tail = 1;
};

/// Histograms with the sampling noise of real ones. Millions are needed, so like ones are drawn once and kept.
class LatencyPalette {
public:
    /// Valid until the next call.
    const Histogram& draw(const Latencies& wanted, Random& random);

private:
    std::map<std::array<long, 3>, Histogram> drawn_;
};

} // namespace fg::lab

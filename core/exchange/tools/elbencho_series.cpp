#include "core/exchange/tools/elbencho.h"
#include "core/exchange/tools/reading.h"

#include <algorithm>
#include <cmath>

namespace fg::tools {

double ElbenchoSeries::milliseconds() const
{
    double last = 0;
    for (const auto& [operation, own] : samples) {
        last = std::max(last, own.back().milliseconds);
    }
    return last;
}

double ElbenchoSeries::bytes() const
{
    double total = 0;
    for (const auto& [operation, own] : samples) {
        total += own.back().bytes;
    }
    return total;
}

std::vector<Interval> ElbenchoSeries::ticks() const
{
    std::size_t count = 0;
    for (const auto& [operation, own] : samples) {
        count = std::max(count, own.size());
    }
    // Each sample comes a little late.
    const double length = std::max(std::round(milliseconds() / static_cast<double>(count) / 10), 1.0) * 10;
    std::vector<Interval> all(count, {.length = Duration(wholeOf(length * 1e6))});
    for (const auto& [operation, own] : samples) {
        // The reads of a mix have no row until there has been one.
        std::size_t tick = count - own.size();
        Sample before{.milliseconds = static_cast<double>(tick) * length, .count = 0};
        for (const Sample& sample : own) {
            const double gap = sample.milliseconds - before.milliseconds;
            if (std::abs(gap - length) > length / 10) {
                return {};
            }
            all[tick].tick = static_cast<std::int64_t>(tick);
            Tally& tally = all[tick++].ops[operation];
            tally.bytes = wholeOf(sample.bytes - before.bytes);
            tally.count =
                wholeOf(sample.count && before.count ? *sample.count - *before.count : sample.iops * gap / 1000);
            before = sample;
        }
    }
    return all;
}

} // namespace fg::tools

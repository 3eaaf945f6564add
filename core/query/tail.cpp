#include "core/query/tail.h"

#include <cmath>

namespace fg {

double tailOf(const Metric& metric, const Interval& tick, Duration interval)
{
    const std::optional<double> value = metric.of(tick);
    const Flow& flow = tick.flow;
    const bool frozen =
        flow.oldest > 0ns && (!flow.firstCompletion || std::min(flow.oldest, flow.longestGap) >= interval);
    if (frozen && metric.unit() == Unit::Nanoseconds) {
        return std::max(value.value_or(0), static_cast<double>(flow.oldest.count()));
    }
    return value.value_or(NAN);
}

} // namespace fg

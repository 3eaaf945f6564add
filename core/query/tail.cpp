#include "core/query/tail.h"

#include "core/analysis/result.h"
#include "core/measure/units.h"

#include <cmath>

namespace fg {

double tailOf(const Metric& metric, const Interval& tick, Duration interval)
{
    const std::optional<double> value = metric.of(tick);
    if (const std::optional<Duration> age = frozenFor(tick, interval); age && metric.unit() == Unit::Nanoseconds) {
        return std::max(value.value_or(0), static_cast<double>(age->count()));
    }
    return value.value_or(NAN);
}

std::int64_t endOfWork(const Run& run)
{
    const Stream& stream = run.lead();
    return flushesAtEnd(run) ? stream.timeline.tickAt(parseDuration(stream.setting("duration")) - 1ns) + 1 : INT64_MAX;
}

} // namespace fg

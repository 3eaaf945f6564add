#pragma once

#include "core/measure/quantity.h"

namespace fg {

/// Repeats can agree to the last digit, which gives an interval of no width. A difference that is smaller than what
/// the instrument resolves is then still no finding: a histogram's bucket, a few operations at a run's edges.
/// In points for stall, and otherwise as a share of the value.
constexpr double resolutionOf(Unit unit)
{
    if (unit == Unit::Percent) {
        return 0.1;
    }
    return unit == Unit::Nanoseconds ? 0.01 : 0.001;
}

} // namespace fg

#pragma once

#include "core/measure/quantity.h"

#include <algorithm>

namespace fg {

// S3's limits on a multipart upload. Only the last part may be smaller than the least.
inline constexpr Bytes leastPart{5 * mib};
inline constexpr std::uint64_t mostParts = 10'000;
inline constexpr Bytes largestObject{5 * mib * mib};

/// The smallest multiple of `unit` in parts of which S3 takes an object. It is no larger than the object.
inline Bytes partSizeFor(Bytes object, Bytes unit)
{
    const std::uint64_t least = std::max(leastPart.count, ceilDivide(object.count, mostParts));
    return std::min(object, Bytes{ceilDivide(least, unit.count) * unit.count});
}

} // namespace fg

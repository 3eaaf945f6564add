#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

// For the kinds whose workers hold all of the dataset's files open.

/// Up to 64 equal files that together hold `size`. Unless there is only one, each is a whole number of `unit`s.
DatasetShape spreadOverFiles(Bytes size, Bytes unit);

constexpr std::uint64_t roundUp(std::uint64_t bytes, std::uint64_t unit)
{
    return ceilDivide(bytes, unit) * unit;
}

} // namespace fg

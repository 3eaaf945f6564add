#pragma once

#include "core/measure/random.h"

#include <bit>
#include <cstdint>

namespace fg {

/// The item at `position` in a shuffle of `count` items, with no memory per item: a Feistel network over the next
/// power of four, applied again until the result is in range.
constexpr std::uint64_t shuffled(std::uint64_t position, std::uint64_t count, std::uint64_t seed)
{
    const auto halfBits = (static_cast<unsigned>(std::bit_width(count - 1)) + 1) / 2;
    const std::uint64_t mask = (std::uint64_t{1} << halfBits) - 1;
    while (true) {
        std::uint64_t left = position >> halfBits;
        std::uint64_t right = position & mask;
        for (std::uint64_t round = 0; round < 4; ++round) {
            const std::uint64_t mixed = left ^ (deriveSeed(seed + round, right) & mask);
            left = right;
            right = mixed;
        }
        position = (left << halfBits) | right;
        if (position < count) {
            return position;
        }
    }
}

} // namespace fg

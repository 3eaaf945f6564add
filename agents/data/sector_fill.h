#pragma once

#include "core/measure/random.h"

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace fg {

inline constexpr std::size_t sectorSize = 512;

/// The state of eight xorshift128+ generators that run side by side.
using SectorRandom = std::array<std::uint64_t, 16>;
/// 0xff for each byte of a sector that is to be random.
using SectorMask = std::array<std::uint8_t, sectorSize>;

struct SectorLabel {
    std::uint64_t key = 0;
    /// Of the first sector.
    std::uint64_t address = 0;
    std::uint64_t version = 0;
};

/// The loop that fills sectors, compiled for one instruction set. All give the same bytes.
struct SectorFill {
    std::string_view instructions;
    void (*fill)(std::span<char> sectors, SectorLabel label, const SectorMask& mask, SectorRandom& random);
};

/// Those that this CPU can run, the fastest first.
std::span<const SectorFill> sectorFills();

} // namespace fg

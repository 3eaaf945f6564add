#include "agents/data/sector_fill.h"

#include <cstring>
#include <vector>

namespace fg {
namespace {

using Word = std::uint64_t;
using Words2 [[gnu::vector_size(16)]] = Word;
using Words4 [[gnu::vector_size(32)]] = Word;
using Words8 [[gnu::vector_size(64)]] = Word;

/// `Vector` is a register's worth of words; the eight generators take as many registers as they need.
template <class Vector>
[[gnu::always_inline]] inline void fillWith(std::span<char> sectors, SectorLabel label, const SectorMask& mask,
                                            SectorRandom& random)
{
    constexpr std::size_t lanes = sizeof(Vector) / sizeof(Word);
    constexpr std::size_t registers = 8 / lanes;
    Vector older[registers];
    Vector newer[registers];
    std::memcpy(older, random.data(), sizeof older);
    std::memcpy(newer, &random[8], sizeof newer);
    for (char* sector = sectors.data(); sector != sectors.data() + sectors.size(); sector += sectorSize) {
        Vector sums{};
#pragma GCC unroll 32
        for (std::size_t step = 0; step < sectorSize / sizeof(Vector); ++step) {
            Vector& first = older[step % registers];
            Vector& second = newer[step % registers];
            const Vector mixed = first ^ (first << 23U);
            first = second;
            second ^= mixed ^ (mixed >> 18U) ^ (second >> 5U);
            Vector words;
            std::memcpy(&words, &mask[step * sizeof words], sizeof words);
            words &= first + second;
            std::memcpy(sector + (step * sizeof words), &words, sizeof words);
            sums += words;
        }
        const Word place = scramble(label.key ^ label.address);
        const Word version = scramble(place ^ label.version);
        Word sum = place + version;
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            sum += sums[lane];
        }
        sum = scramble(sum);
        std::memcpy(sector, &place, sizeof place);
        std::memcpy(sector + sizeof place, &version, sizeof version);
        std::memcpy(sector + sectorSize - sizeof sum, &sum, sizeof sum);
        label.address += sectorSize;
    }
    std::memcpy(random.data(), older, sizeof older);
    std::memcpy(&random[8], newer, sizeof newer);
}

void fillAnywhere(std::span<char> sectors, SectorLabel label, const SectorMask& mask, SectorRandom& random)
{
    fillWith<Words2>(sectors, label, mask, random);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] void fillAvx2(std::span<char> sectors, SectorLabel label, const SectorMask& mask,
                                      SectorRandom& random)
{
    fillWith<Words4>(sectors, label, mask, random);
}

[[gnu::target("avx512f")]] void fillAvx512(std::span<char> sectors, SectorLabel label, const SectorMask& mask,
                                           SectorRandom& random)
{
    fillWith<Words8>(sectors, label, mask, random);
}
#endif

std::vector<SectorFill> usableFills()
{
    std::vector<SectorFill> fills;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) {
        fills.push_back({"AVX-512", fillAvx512});
    }
    if (__builtin_cpu_supports("avx2")) {
        fills.push_back({"AVX2", fillAvx2});
    }
#endif
    fills.push_back({"128-bit vectors", fillAnywhere});
    return fills;
}

} // namespace

std::span<const SectorFill> sectorFills()
{
    static const std::vector<SectorFill> fills = usableFills();
    return fills;
}

} // namespace fg

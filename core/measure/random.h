#pragma once

#include <cstdint>

namespace fg {

/// Scatters the bits of a word; no two words give the same result. This is the SplitMix64 finaliser.
constexpr std::uint64_t scramble(std::uint64_t word)
{
    word = (word ^ (word >> 30U)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27U)) * 0x94d049bb133111ebU;
    return word ^ (word >> 31U);
}

/// The inverse of scramble().
constexpr std::uint64_t unscramble(std::uint64_t word)
{
    word = (word ^ (word >> 31U) ^ (word >> 62U)) * 0x319642b2d24d8ec3U;
    word = (word ^ (word >> 27U) ^ (word >> 54U)) * 0x96de1b173f119089U;
    return word ^ (word >> 30U) ^ (word >> 60U);
}

/// An unrelated seed for each `branch`.
constexpr std::uint64_t deriveSeed(std::uint64_t seed, std::uint64_t branch)
{
    return scramble(scramble(seed) + branch + 1);
}

/// The wyrand generator. Unlike <random>'s distributions, its results are the same with every standard library,
/// which candidates measured months apart rely on, and it costs one multiplication.
class Random {
public:
    explicit constexpr Random(std::uint64_t seed) : state_(seed) {}

    constexpr std::uint64_t next()
    {
        state_ += 0xa0761d6478bd642fU;
        const __uint128_t product = static_cast<__uint128_t>(state_) * (state_ ^ 0xe7037ed1a0b428dbU);
        return static_cast<std::uint64_t>(product >> 64U) ^ static_cast<std::uint64_t>(product);
    }

    /// Uniform in [0, bound).
    constexpr std::uint64_t below(std::uint64_t bound)
    {
        return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64U);
    }

    /// Uniform in (0, 1).
    constexpr double fraction() { return (static_cast<double>(next() >> 12U) + 0.5) * 0x1p-52; }

private:
    std::uint64_t state_;
};

} // namespace fg

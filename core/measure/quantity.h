#pragma once

#include <chrono>
#include <compare>
#include <cstdint>

namespace fg {

using namespace std::chrono_literals;

using Duration = std::chrono::nanoseconds;

/// A time on a run's own axis. Zero is the end of warm-up, so warm-up is negative.
using RunTime = Duration;
inline constexpr RunTime never = RunTime::max();

struct Bytes {
    std::uint64_t count = 0;

    auto operator<=>(const Bytes&) const = default;
    Bytes& operator+=(Bytes more)
    {
        count += more.count;
        return *this;
    }
};

inline constexpr std::int64_t kib = 1024;
inline constexpr std::int64_t mib = 1024 * kib;
inline constexpr std::int64_t gib = 1024 * mib;
inline constexpr std::int64_t tib = 1024 * gib;

/// What a plain number in a figure or a series means.
enum class Unit : std::uint8_t { Nanoseconds, BytesPerSecond, PerSecond, Percent, Number, Size, Celsius, Watts };

constexpr double toSeconds(Duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

/// This machine's monotonic clock.
inline Duration monotonicNow()
{
    return std::chrono::steady_clock::now().time_since_epoch();
}

/// The quotient rounded down, also for negative numerators.
constexpr std::int64_t floorDivide(std::int64_t numerator, std::int64_t denominator)
{
    return (numerator / denominator) - (numerator % denominator < 0 ? 1 : 0);
}

constexpr std::uint64_t ceilDivide(std::uint64_t numerator, std::uint64_t denominator)
{
    return (numerator + denominator - 1) / denominator;
}

} // namespace fg

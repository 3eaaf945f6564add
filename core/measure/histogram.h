#pragma once

#include "core/measure/quantity.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace fg {

class Packer;
class Unpacker;

/// Latencies in HdrHistogram's bucket layout for two significant digits: exact below 256 ns, then 128 buckets for
/// each doubling, so a percentile is at most 0.79% too high. Count and maximum are exact; so is the sum, up to 2^64 ns.
class Histogram {
public:
    /// The last bucket ends at 2^47 ns, about 39 hours, and also takes anything longer.
    static constexpr std::size_t bucketCount = 5248;
    /// No interval, roll-up or pool comes near this; it keeps sums of untrusted counts from overflowing.
    static constexpr std::uint64_t mostSamples = std::uint64_t{1} << 50U;

    static constexpr std::size_t bucketOf(std::uint64_t nanoseconds)
    {
        const auto shift = static_cast<std::size_t>(std::bit_width(nanoseconds | 0xffU)) - 8;
        return std::min((shift << 7U) + (nanoseconds >> shift), bucketCount - 1);
    }
    static Duration highestIn(std::size_t bucket);

    Histogram() = default;
    /// From counts by bucket, starting at bucket 0, that were kept elsewhere.
    Histogram(std::span<const std::uint64_t> counts, std::uint64_t sum, Duration max);

    void record(Duration value, std::uint64_t times = 1);
    /// Records `longest`, `longest - step`, `longest - 2 * step` and so on while they are positive, in time that does
    /// not depend on how many they are. Returns that number.
    std::uint64_t recordRamp(Duration longest, double stepNanoseconds);
    void merge(const Histogram& other);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] std::uint64_t sum() const { return sum_; }
    [[nodiscard]] Duration max() const { return max_; }
    /// In nanoseconds; none when there are no samples, or their sum has overflowed.
    [[nodiscard]] std::optional<std::uint64_t> mean() const
    {
        return count_ == 0 || sum_ == UINT64_MAX ? std::nullopt : std::optional(sum_ / count_);
    }
    /// The value that `percent` of the samples do not exceed; none when there are no samples.
    [[nodiscard]] std::optional<Duration> percentile(double percent) const;
    /// How many samples rank above that percentile.
    [[nodiscard]] std::uint64_t samplesBeyond(double percent) const;

    void pack(Packer& out) const;
    static Histogram unpack(Unpacker& in);

    bool operator==(const Histogram&) const = default;

private:
    void cover(std::size_t from, std::size_t to);
    [[nodiscard]] std::uint64_t rankOf(double percent) const;

    // Only the span from the first used bucket to the last is kept.
    std::size_t first_ = 0;
    std::vector<std::uint64_t> counts_;
    std::uint64_t count_ = 0;
    std::uint64_t sum_ = 0;
    Duration max_{};
};

} // namespace fg

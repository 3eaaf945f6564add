#include "core/exchange/fio/bins.h"

#include <cmath>

namespace fg {
namespace {

std::uint64_t startOfBin(std::size_t bin)
{
    return bin < 128 ? bin : (64 + (bin % 64)) << ((bin / 64) - 1);
}

} // namespace

std::uint64_t middleOfFioBins(std::size_t first, std::size_t width)
{
    return (startOfBin(first) + startOfBin(first + width)) / 2;
}

Histogram histogramOf(std::span<const FioBin> bins, std::optional<double> mean, std::optional<double> max)
{
    const std::uint64_t limit = max ? static_cast<std::uint64_t>(std::min(*max, 0x1p62)) : std::uint64_t{1} << 62U;
    std::vector<std::uint64_t> counts;
    std::uint64_t highest = 0;
    double samples = 0;
    double sum = 0;
    for (const FioBin& bin : bins) {
        if (bin.count == 0) {
            continue;
        }
        // A bin is two of our buckets, and a percentile of ours is a bucket's top. So the lower one keeps fio's value.
        const std::uint64_t value = std::min(bin.middle - (bin.middle > 256 ? 1 : 0), limit);
        highest = std::max(highest, value);
        counts.resize(Histogram::bucketOf(highest) + 1);
        counts[Histogram::bucketOf(value)] += bin.count;
        samples += static_cast<double>(bin.count);
        sum += static_cast<double>(bin.count) * static_cast<double>(bin.middle);
    }
    if (counts.empty()) {
        return {};
    }
    if (max) {
        --counts.back();
        highest = limit;
        counts.resize(Histogram::bucketOf(highest) + 1);
        ++counts.back();
    }
    sum = std::round(mean ? *mean * samples : sum);
    return {counts, sum < 0x1p64 ? static_cast<std::uint64_t>(sum) : UINT64_MAX, Duration(highest)};
}

} // namespace fg

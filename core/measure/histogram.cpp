#include "core/measure/histogram.h"

#include "core/measure/error.h"
#include "core/measure/packing.h"

#include <cmath>
#include <numeric>

namespace fg {
namespace {

std::uint64_t saturatingSum(std::uint64_t sum, __uint128_t more)
{
    return static_cast<std::uint64_t>(std::min<__uint128_t>(sum + more, UINT64_MAX));
}

} // namespace

Duration Histogram::highestIn(std::size_t bucket)
{
    const std::size_t shift = std::max<std::size_t>(bucket >> 7U, 1) - 1;
    return Duration(((bucket - (shift << 7U) + 1) << shift) - 1);
}

Histogram::Histogram(std::span<const std::uint64_t> counts, std::uint64_t sum, Duration max) : sum_(sum), max_(max)
{
    const auto used = [](std::uint64_t count) { return count != 0; };
    const auto begin = std::ranges::find_if(counts, used);
    if (begin != counts.end()) {
        first_ = static_cast<std::size_t>(begin - counts.begin());
        counts_.assign(begin, std::ranges::find_if(counts.rbegin(), counts.rend(), used).base());
        count_ = std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
    }
}

void Histogram::cover(std::size_t from, std::size_t to)
{
    if (counts_.empty()) {
        first_ = from;
    } else if (from < first_) {
        counts_.insert(counts_.begin(), first_ - from, 0);
        first_ = from;
    }
    counts_.resize(std::max(counts_.size(), to - first_));
}

void Histogram::record(Duration value, std::uint64_t times)
{
    if (times == 0) {
        return;
    }
    const auto nanoseconds = static_cast<std::uint64_t>(std::max(value, 0ns).count());
    const std::size_t bucket = bucketOf(nanoseconds);
    cover(bucket, bucket + 1);
    counts_[bucket - first_] += times;
    count_ += times;
    sum_ = saturatingSum(sum_, static_cast<__uint128_t>(nanoseconds) * times);
    max_ = std::max(max_, value);
}

std::uint64_t Histogram::recordRamp(Duration longest, double stepNanoseconds)
{
    if (longest <= 0ns) {
        return 0;
    }
    const auto top = static_cast<double>(longest.count());
    std::uint64_t done = 0;
    for (std::size_t bucket = bucketOf(static_cast<std::uint64_t>(longest.count())); bucket > 0; --bucket) {
        const auto below = static_cast<double>(highestIn(bucket - 1).count());
        const auto reached = static_cast<std::uint64_t>(std::ceil((top - below) / stepNanoseconds));
        if (reached > done) {
            const double middle = top - (stepNanoseconds * static_cast<double>(done + reached - 1) / 2);
            record(Duration(std::llround(std::max(middle, below + 1))), reached - done);
            done = reached;
        }
    }
    max_ = std::max(max_, longest);
    return done;
}

void Histogram::merge(const Histogram& other)
{
    if (other.count_ == 0) {
        return;
    }
    cover(other.first_, other.first_ + other.counts_.size());
    for (std::size_t at = 0; at < other.counts_.size(); ++at) {
        counts_[other.first_ - first_ + at] += other.counts_[at];
    }
    count_ += other.count_;
    sum_ = saturatingSum(sum_, other.sum_);
    max_ = std::max(max_, other.max_);
}

std::uint64_t Histogram::rankOf(double percent) const
{
    // In whole millionths of a percent, because 99.9 / 100 * 1000 is a little over 999 in floating point.
    constexpr std::uint64_t whole = 100'000'000;
    const auto share = static_cast<__uint128_t>(std::llround(std::clamp(percent, 0.0, 100.0) * 1e6));
    return std::max<std::uint64_t>(static_cast<std::uint64_t>(((share * count_) + whole - 1) / whole), 1);
}

std::optional<Duration> Histogram::percentile(double percent) const
{
    if (count_ == 0) {
        return std::nullopt;
    }
    const std::uint64_t rank = rankOf(percent);
    std::uint64_t seen = 0;
    for (std::size_t at = 0; at + 1 < counts_.size(); ++at) {
        seen += counts_[at];
        if (seen >= rank) {
            return highestIn(first_ + at);
        }
    }
    return max_;
}

std::uint64_t Histogram::samplesBeyond(double percent) const
{
    return count_ == 0 ? 0 : count_ - rankOf(percent);
}

// Format: number of buckets (0 ends it), first bucket, sum, maximum, then each count. A zero is followed by the
// number of further zeroes.
void Histogram::pack(Packer& out) const
{
    out.number(counts_.size());
    if (counts_.empty()) {
        return;
    }
    out.number(first_);
    out.number(sum_);
    out.number(static_cast<std::uint64_t>(max_.count()));
    for (std::size_t at = 0; at < counts_.size(); ++at) {
        out.number(counts_[at]);
        if (counts_[at] == 0) {
            const std::size_t runStart = at;
            while (counts_[at + 1] == 0) {
                ++at;
            }
            out.number(at - runStart);
        }
    }
}

Histogram Histogram::unpack(Unpacker& in)
{
    Histogram histogram;
    const std::size_t size = in.number(bucketCount);
    if (size == 0) {
        return histogram;
    }
    histogram.counts_.resize(size);
    histogram.first_ = in.number(bucketCount - size);
    histogram.sum_ = in.number();
    const std::uint64_t max = in.number(INT64_MAX);
    histogram.max_ = Duration(max);
    for (std::size_t at = 0; at < size; ++at) {
        const std::uint64_t count = in.number(mostSamples - histogram.count_);
        histogram.counts_[at] = count;
        histogram.count_ += count;
        if (count == 0) {
            at += in.number(size - at - 1);
        }
    }
    if (histogram.counts_.front() == 0 || histogram.counts_.back() == 0 ||
        bucketOf(max) != histogram.first_ + size - 1) {
        throw Error("a histogram contradicts its own maximum");
    }
    return histogram;
}

} // namespace fg

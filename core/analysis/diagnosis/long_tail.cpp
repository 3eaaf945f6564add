#include "core/analysis/diagnosis/long_tail.h"

#include "core/analysis/metric.h"

#include <cmath>

namespace fg {
namespace {

/// The fewest that have a p99.
constexpr std::uint64_t samplesOfABlock = 100;
constexpr std::size_t fewestBlocks = 3;
constexpr int timesUsual = 4;
constexpr Duration leastRise = 1ms;
/// With more slow ones than this at all times, not even a quarter of the blocks would have a quick p99.
constexpr double mostUsualShare = 0.03;

std::uint64_t countBeyond(const Histogram& latency, Duration limit)
{
    if (latency.count() == 0 || latency.percentile(0) > limit) {
        return latency.count();
    }
    double within = 0;
    double beyond = 100;
    for (int step = 0; step < 24; ++step) {
        const double middle = (within + beyond) / 2;
        (latency.percentile(middle) > limit ? beyond : within) = middle;
    }
    return latency.samplesBeyond(within);
}

} // namespace

TailGauge::TailGauge(std::span<const Histogram* const> course)
{
    std::vector<Duration> tails;
    Histogram block;
    Histogram all;
    for (const Histogram* latency : course) {
        block.merge(*latency);
        all.merge(*latency);
        if (block.count() >= samplesOfABlock) {
            tails.push_back(*block.percentile(99));
            block = {};
        }
    }
    if (tails.size() < fewestBlocks) {
        return;
    }
    // Not the median, as a run can be in trouble for most of its time.
    std::ranges::sort(tails);
    const Duration usual = tails[tails.size() / 4];
    limit_ = std::max(timesUsual * usual, usual + leastRise);
    usualShare_ =
        std::min(mostUsualShare, static_cast<double>(countBeyond(all, *limit_)) / static_cast<double>(all.count()));
}

std::uint64_t TailGauge::slowIn(const Histogram& latency) const
{
    return limit_ && latency.percentile(99) > *limit_ ? countBeyond(latency, *limit_) : 0;
}

/// Chernoff's bound: slow operations that fall at random are this many with a chance under e to the minus this.
double TailGauge::surprise(const Histogram& latency) const
{
    const auto slow = static_cast<double>(slowIn(latency));
    const double expected = std::max(usualShare_, 1e-9) * static_cast<double>(latency.count());
    // Among millions, a few percent more is no chance, and no episode either.
    return slow > 2 * expected ? (slow * std::log(slow / expected)) - slow + expected : 0;
}

bool TailGauge::isRaised(const Histogram& latency) const
{
    return surprise(latency) >= 2.5;
}

bool TailGauge::standsOut(const Histogram& latency) const
{
    return slowIn(latency) >= enoughSamplesBeyond && surprise(latency) >= 16.2;
}

} // namespace fg

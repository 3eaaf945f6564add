#include "tests/lab/made_up_latency.h"

#include <cmath>
#include <numbers>

namespace fg::lab {
namespace {

constexpr double tailShare = 0.03;
constexpr double bulkSpread = 0.35;
constexpr double tailSpread = 0.55;
constexpr std::size_t mostKept = 10'000;

std::uint64_t poisson(double mean, Random& random)
{
    if (mean > 8) {
        return static_cast<std::uint64_t>(std::max(0.0, mean + 0.5 + (std::sqrt(mean) * noiseFrom(random))));
    }
    std::uint64_t count = 0;
    const double least = std::exp(-mean);
    double product = random.fraction();
    while (product > least) {
        product *= random.fraction();
        ++count;
    }
    return count;
}

Histogram sample(const Latencies& wanted, Random& random)
{
    const auto shareBelow = [&](Duration time) {
        const auto normal = [](double score) { return std::erfc(-score / std::numbers::sqrt2) / 2; };
        const double logarithm = std::log(static_cast<double>(time.count()) / wanted.medianNanoseconds);
        return ((1 - tailShare) * normal(logarithm / bulkSpread)) +
               (tailShare * normal((logarithm - std::log(wanted.tail)) / tailSpread));
    };
    const auto bucketAt = [&](double factor) {
        return Histogram::bucketOf(static_cast<std::uint64_t>(wanted.medianNanoseconds * factor));
    };
    Histogram histogram;
    double below = 0;
    for (std::size_t bucket = bucketAt(0.2); bucket < bucketAt(wanted.tail * 10); ++bucket) {
        const Duration top = Histogram::highestIn(bucket);
        const double share = shareBelow(top);
        histogram.record(top - (top / 400), poisson(wanted.count * (share - below), random));
        below = share;
    }
    return histogram;
}

} // namespace

double noiseFrom(Random& random)
{
    return (random.fraction() + random.fraction() + random.fraction() - 1.5) * 2;
}

const Histogram& LatencyPalette::draw(const Latencies& wanted, Random& random)
{
    constexpr std::array steps{0.01, 0.04, 0.08};
    const std::array key{std::lround(std::log(wanted.count) / steps[0]),
                         std::lround(std::log(wanted.medianNanoseconds) / steps[1]),
                         std::lround(std::log(wanted.tail) / steps[2])};
    if (const auto found = drawn_.find(key); found != drawn_.end()) {
        return found->second;
    }
    if (drawn_.size() == mostKept) {
        drawn_.clear();
    }
    const auto value = [&](std::size_t at) { return std::exp(static_cast<double>(key.at(at)) * steps.at(at)); };
    return drawn_[key] = sample({value(0), value(1), value(2)}, random);
}

} // namespace fg::lab

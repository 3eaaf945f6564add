#include "tests/bench/rounds.h"

#include <boost/math/distributions/binomial.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace fg::bench {
namespace {

/// Each value is as likely to lie under the true median as over it, which needs no assumption about their shape.
std::size_t valuesLeftOutAtEachEnd(std::size_t count)
{
    const boost::math::binomial under(static_cast<double>(count), 0.5);
    std::size_t leftOut = 0;
    while (cdf(under, static_cast<double>(leftOut + 1)) <= 0.025) {
        ++leftOut;
    }
    return leftOut;
}

template <class Operation>
Values combine(const Values& first, const Values& second, Operation operation)
{
    Values values(first.size());
    std::ranges::transform(first, second, values.begin(), operation);
    return values;
}

} // namespace

std::vector<Readings> takeTurns(std::span<const Contender> contenders, std::size_t rounds)
{
    std::vector<Readings> readings(contenders.size());
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
            const std::size_t next = round % 2 == 0 ? turn : contenders.size() - 1 - turn;
            readings[next].push_back(contenders[next]());
        }
    }
    return readings;
}

Values valuesOf(const Readings& readings, double Reading::* figure)
{
    Values values(readings.size());
    std::ranges::transform(readings, values.begin(), figure);
    return values;
}

Values ratios(const Values& numerators, const Values& denominators)
{
    return combine(numerators, denominators, std::divides());
}

Values differences(const Values& from, const Values& taken)
{
    return combine(from, taken, std::minus());
}

Estimate::Estimate(Values values)
{
    std::ranges::sort(values);
    const std::size_t last = values.size() - 1;
    const std::size_t leftOut = valuesLeftOutAtEachEnd(values.size());
    median = (values[last / 2] + values[values.size() / 2]) / 2;
    low = values[leftOut];
    high = values[last - leftOut];
}

std::string Estimate::asRatio() const
{
    return fmt::format("{:.3f}× ({:.3f}–{:.3f})", median, low, high);
}

std::string Estimate::asMicroseconds() const
{
    return fmt::format("{:+.0f} µs ({:+.0f} to {:+.0f})", median / 1e3, low / 1e3, high / 1e3);
}

double median(const Readings& readings, double Reading::* figure)
{
    return Estimate(valuesOf(readings, figure)).median;
}

Estimate ratio(const Readings& ours, const Readings& theirs, double Reading::* figure)
{
    return Estimate(ratios(valuesOf(ours, figure), valuesOf(theirs, figure)));
}

} // namespace fg::bench

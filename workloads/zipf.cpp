#include "workloads/zipf.h"

#include <algorithm>
#include <cmath>

namespace fg {

// Rank k, counted from 1, owns the area under x^-skew from k - 1/2 to k + 1/2. That is a little more than its weight,
// and a draw that falls in the excess is rejected. The first rank's area is cut to its weight.
Zipf::Zipf(std::uint64_t count, double skew)
    : count_(static_cast<double>(count)), skew_(skew), leastArea_(area(1.5) - 1), mostArea_(area(count_ + 0.5))
{
}

std::uint64_t Zipf::draw(Random& random) const
{
    while (true) {
        const double drawn = leastArea_ + (random.fraction() * (mostArea_ - leastArea_));
        const double place = whereAreaIs(drawn);
        const double rank = std::clamp(std::round(place), 1.0, count_);
        // The excess lies below the rank itself; and far out, rounding would drown it.
        if (place >= rank || rank > 1e6 || drawn >= area(rank + 0.5) - std::pow(rank, -skew_)) {
            return static_cast<std::uint64_t>(rank) - 1;
        }
    }
}

double Zipf::area(double upTo) const
{
    const double power = 1 - skew_;
    return power == 0 ? std::log(upTo) : std::expm1(power * std::log(upTo)) / power;
}

double Zipf::whereAreaIs(double area) const
{
    const double power = 1 - skew_;
    return std::exp(power == 0 ? area : std::log1p(std::max(power * area, -1.0)) / power);
}

} // namespace fg

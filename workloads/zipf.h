#pragma once

#include "core/measure/random.h"

namespace fg {

/// Draws rank k of `count` in proportion to (k + 1)^-skew, exactly, in constant time and memory. The method is
/// rejection-inversion (Hörmann and Derflinger, 1996).
class Zipf {
public:
    Zipf(std::uint64_t count, double skew);

    std::uint64_t draw(Random& random) const;

private:
    [[nodiscard]] double area(double upTo) const;
    [[nodiscard]] double whereAreaIs(double area) const;

    double count_;
    double skew_;
    double leastArea_;
    double mostArea_;
};

} // namespace fg

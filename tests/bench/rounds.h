#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace fg::bench {

/// What one short run of one tool gave. A figure that it does not take is 0.
struct Reading {
    double iops = 0;
    /// In nanoseconds, as are the rest.
    double p50 = 0;
    double p99 = 0;
    /// For each operation, in the tool's own processes, and in the whole machine.
    double ownCpu = 0;
    double machineCpu = 0;
};

using Contender = std::function<Reading()>;
/// One for each round.
using Readings = std::vector<Reading>;
using Values = std::vector<double>;

/// Runs each once a round, in an order that is reversed every round, so that drift favours nobody.
std::vector<Readings> takeTurns(std::span<const Contender> contenders, std::size_t rounds);

Values valuesOf(const Readings& readings, double Reading::* figure);
/// Round by round.
Values ratios(const Values& numerators, const Values& denominators);
Values differences(const Values& from, const Values& taken);

/// A median, with the narrowest pair of values that bounds it with 95% confidence, or else the least and the greatest.
struct Estimate {
    explicit Estimate(Values values);

    [[nodiscard]] std::string asRatio() const;
    [[nodiscard]] std::string asMicroseconds() const;

    double median;
    double low;
    double high;
};

double median(const Readings& readings, double Reading::* figure);
Estimate ratio(const Readings& ours, const Readings& theirs, double Reading::* figure);

} // namespace fg::bench

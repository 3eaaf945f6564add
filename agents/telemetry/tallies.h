#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace fg {

/// Makes one total for Gauges out of several counters. In a plain sum, the growth of one would hide that another
/// was reset. Here the total then falls, which Gauges turns into a gap, and so it does when a counter comes or goes.
///
/// Only the growth of such a total means anything. Ask for each once in a reading.
class Tallies {
public:
    enum class Rule : std::uint8_t {
        Sum,
        /// A gap until it first grows, so that what is never used makes no signal, and its first use is not lost.
        SumOnceUsed,
        /// It grows as much as the counter that grew most.
        Largest,
    };

    std::uint64_t of(std::string_view name, std::string_view subject, const std::vector<std::uint64_t>& counters,
                     Rule rule = Rule::Sum);

private:
    struct Tally {
        std::vector<std::uint64_t> last;
        /// With room to fall.
        std::uint64_t total = std::uint64_t{1} << 40U;
        bool isUsed = false;
    };

    std::map<std::string, Tally> tallies_;
};

} // namespace fg

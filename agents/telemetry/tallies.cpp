#include "agents/telemetry/tallies.h"

#include <algorithm>
#include <limits>

namespace fg {
namespace {

/// Stands for a counter that fell to zero. Where zeros are not printed, it may only have been missed, and all that it
/// ever counted would come back in one beat.
constexpr std::uint64_t vanished = std::numeric_limits<std::uint64_t>::max();

} // namespace

std::uint64_t Tallies::of(std::string_view name, std::string_view subject, const std::vector<std::uint64_t>& counters,
                          Rule rule)
{
    Tally& tally = tallies_[std::string(name).append(1, ' ').append(subject)];
    if (tally.last.size() != counters.size()) {
        const bool isFirst = tally.last.empty();
        tally.last = counters;
        if (!isFirst) {
            // There is no telling any more which of them were zero before.
            std::ranges::replace(tally.last, std::uint64_t{0}, vanished);
        }
        return --tally.total;
    }
    bool fell = false;
    std::uint64_t growth = 0;
    for (std::size_t index = 0; index < counters.size(); ++index) {
        const std::uint64_t now = counters[index];
        std::uint64_t& last = tally.last[index];
        if (now >= last) {
            growth = rule == Rule::Largest ? std::max(growth, now - last) : growth + (now - last);
            last = now;
        } else if (now != 0 || last != vanished) {
            fell = true;
            last = now == 0 ? vanished : now;
        }
    }
    tally.isUsed = tally.isUsed || growth != 0 || rule != Rule::SumOnceUsed;
    tally.total = fell || !tally.isUsed ? tally.total - 1 : tally.total + growth;
    return tally.total;
}

} // namespace fg

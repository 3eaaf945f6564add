#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "tests/bench/bench.h"
#include "tests/lab/cluster_answers.h"
#include "tests/lab/network.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg::bench {
namespace {

void requireNetwork()
{
    if (const std::string obstacle = lab::Network::obstacle(); !obstacle.empty()) {
        throw Error(obstacle + ".");
    }
}

void addRate(Scorecard& scorecard, const std::string& what, double measured, double expected)
{
    scorecard.add(what, fmt::format("{:.2f} MB/s", measured / 1e6), fmt::format("{:.0f} MB/s ± 3%", expected / 1e6),
                  std::abs((measured / expected) - 1) <= 0.03);
}

} // namespace

void sharedCaps(Scorecard& scorecard)
{
    requireNetwork();
    std::size_t stragglers = 0;
    for (const lab::Bend& bend : lab::measureBends(5s)) {
        addRate(scorecard, fmt::format("each of {}, bound by {}", plural(bend.nodes, "node"), bend.bound), bend.perNode,
                bend.expected);
        stragglers += bend.stragglers;
    }
    scorecard.add("stragglers among these equal nodes", std::to_string(stragglers), "none", stragglers == 0);
    const lab::Straggling found = lab::measureStraggling(5s);
    scorecard.add("stragglers when one node is capped", join(found.named, ", "), lab::Straggling::capped,
                  found.named == std::vector<std::string>{lab::Straggling::capped});
    addRate(scorecard, "its throughput", found.rateOfFirstNamed, lab::Straggling::cap);
}

void clocksFarApart(Scorecard& scorecard)
{
    requireNetwork();
    std::vector<lab::Start> starts = lab::measureStarts(9);
    std::ranges::sort(starts, {}, &lab::Start::spread);
    scorecard.add("spread of first requests: median, largest of 9",
                  fmt::format("{}, {}", format(starts[starts.size() / 2].spread), format(starts.back().spread)),
                  "at most 10 ms", starts.back().spread <= 10ms);
    Duration largest{};
    for (const lab::Start& start : starts) {
        largest = std::max(largest, std::ranges::max(start.uncertainties));
    }
    scorecard.add("the largest stored uncertainty", format(largest), "at most 5 ms", largest <= 5ms);
}

} // namespace fg::bench

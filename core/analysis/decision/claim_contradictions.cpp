#include "core/analysis/client.h"
#include "core/analysis/decision/claim.h"
#include "core/analysis/decision/vendor_units.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

using Message = std::optional<std::string>;

/// Two rounded figures, of which one may have taken GiB for GB (7.4%), can be this far apart and agree.
constexpr double agreement = 1.2;

Message throughputAgainstIops(const Claim& claim)
{
    if (!claim.iops || !claim.throughput || !claim.load.blockSize) {
        return std::nullopt;
    }
    const double implied = *claim.iops * *claim.load.blockSize;
    if (implied <= *claim.throughput * agreement && *claim.throughput <= implied * agreement) {
        return std::nullopt;
    }
    return fmt::format("{} IOPS × {} is {}, and {} is claimed. They cannot come from one test: ask for each one's "
                       "block size.",
                       wholeText(*claim.iops), blockText(*claim.load.blockSize), decimalRateText(implied),
                       decimalRateText(*claim.throughput));
}

/// Operations in flight are IOPS times the mean latency.
Message littlesLaw(const Claim& claim)
{
    const ClaimedLoad& load = claim.load;
    std::optional<double> iops = claim.iops;
    if (!iops && claim.throughput && load.blockSize) {
        iops = *claim.throughput / *load.blockSize;
    }
    if (!iops || !claim.latency || !load.queueDepth) {
        return std::nullopt;
    }
    const double implied = *iops * *claim.latency / 1e9;
    // A tail can pull the mean well above the median, but the median is never more than twice the mean.
    const double slack = agreement * (claim.statistic == "p50" ? 2 : 1);
    const bool tooQuick = implied * slack < load.inFlight();
    // A percentile may lie any distance above the mean, and so may the load above what is stated of it.
    const bool tooSlow = (claim.statistic == "mean" || claim.statistic == "p50") && load.workers && load.clients &&
                         implied > load.inFlight() * slack;
    if (!tooQuick && !tooSlow) {
        return std::nullopt;
    }
    return fmt::format("By Little's law, {} IOPS × {} is {} in flight, and {} is {}. At that load the mean latency is "
                       "{}: ask for both figures from one run.",
                       wholeText(*iops), format(*claim.latency, Unit::Nanoseconds),
                       implied < 10 ? depthText(implied) : wholeText(implied), load.concurrencyText(),
                       wholeText(load.inFlight()), format(1e9 * load.inFlight() / *iops, Unit::Nanoseconds));
}

Message aboveTheLink(const Claim& claim)
{
    if (!claim.link) {
        return std::nullopt;
    }
    const double ofIops = claim.iops.value_or(0) * claim.load.blockSize.value_or(0);
    const double moved = std::max(claim.throughput.value_or(0), ofIops);
    // Reads and writes travel opposite ways. A claim that states no mix is taken to be of one of them.
    const double reads = claim.load.readPercent.value_or(100) / 100;
    const double oneWay = moved * std::max(reads, 1 - reads);
    const double capacity = *claim.link * claim.links;
    const double units = claim.binaryThroughput ? static_cast<double>(gib) / 1e9 : 1;
    if (oneWay <= capacity * units * (1 + claimRounding)) {
        return std::nullopt;
    }
    std::string figure = decimalRateText(moved);
    if (ofIops > claim.throughput.value_or(0)) {
        figure = fmt::format("{} IOPS × {}, or {},", wholeText(*claim.iops), blockText(*claim.load.blockSize), figure);
    }
    return fmt::format("{} is claimed{}, and {} of {} can carry {}. Ask how many links there were, and whether a "
                       "client's cache or data reduction served the rest.",
                       figure, oneWay < moved ? fmt::format(" ({} one way)", decimalRateText(oneWay)) : "",
                       countedText(claim.links, "link"), bitRateText(*claim.link), decimalRateText(capacity));
}

struct Rule {
    const char* code;
    Message (*find)(const Claim&);
};

constexpr std::array rules{
    Rule{"throughput", throughputAgainstIops},
    Rule{"littles_law", littlesLaw},
    Rule{"link", aboveTheLink},
};

} // namespace

std::vector<Contradiction> contradictionsIn(const Claim& claim)
{
    std::vector<Contradiction> found;
    for (const Rule& rule : rules) {
        if (Message message = rule.find(claim)) {
            found.push_back({rule.code, std::move(*message)});
        }
    }
    return found;
}

} // namespace fg

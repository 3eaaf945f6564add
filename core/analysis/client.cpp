#include "core/analysis/client.h"

#include "core/record/data_facts.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Figure = std::optional<double>;

Figure quotient(Figure numerator, Figure denominator, double factor = 1)
{
    return numerator && denominator && *denominator > 0 ? Figure(factor * *numerator / *denominator) : std::nullopt;
}

Figure counted(const Interval& interval, std::string_view name)
{
    const std::optional<std::uint64_t> amount = counterIn(interval, name);
    return amount ? Figure(static_cast<double>(*amount)) : std::nullopt;
}

double nanosecondsIn(const Interval& interval)
{
    return static_cast<double>(interval.length.count());
}

/// The figures that need nothing but the interval.
ClientLoad loadIn(const Run& run, const Interval& interval, std::size_t nodes)
{
    const std::size_t asked = countSetting(run, "queue_depth") * countSetting(run, "workers");
    return {.depthAsked = asked > 0 ? Figure(static_cast<double>(asked)) : std::nullopt,
            .depthReached = depthReached(interval, nodes),
            .cpuPerOperation = quotient(counted(interval, agentCpuCounter), transfersIn(interval))};
}

Figure sumOf(const Run& run, std::string_view fact)
{
    double sum = 0;
    for (const RunNode& node : run.nodes) {
        const Figure own = node.number(fact);
        if (!own) {
            return std::nullopt;
        }
        sum += *own;
    }
    return sum;
}

} // namespace

ClientLoad clientLoadOf(const Result& result, std::size_t node)
{
    const Interval& own = result.nodes.at(node);
    ClientLoad load = loadIn(result.run, own, 1);
    load.busiestWorkerPercent = quotient(counted(own, busiestWorkerCounter), nanosecondsIn(own), 100);
    load.ceilingIops = result.run.nodes.at(node).number(fact::ceilingIops);
    load.ceilingBytesPerSecond = result.run.nodes.at(node).number(fact::ceilingBytesPerSecond);
    load.ceilingUsedPercent = quotient(quotient(transfersIn(own), toSeconds(own.length)), load.ceilingIops, 100);
    return load;
}

ClientLoad clientLoadOf(const Result& result)
{
    ClientLoad load = loadIn(result.run, result.pooled, result.nodes.size());
    load.ceilingIops = sumOf(result.run, fact::ceilingIops);
    load.ceilingBytesPerSecond = sumOf(result.run, fact::ceilingBytesPerSecond);
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        const ClientLoad own = clientLoadOf(result, node);
        load.busiestWorkerPercent = std::max(load.busiestWorkerPercent, own.busiestWorkerPercent);
        load.ceilingUsedPercent = std::max(load.ceilingUsedPercent, own.ceilingUsedPercent);
    }
    return load;
}

std::optional<double> depthReached(const Interval& interval, std::size_t nodes)
{
    return quotient(counted(interval, flightCounter), nanosecondsIn(interval) * static_cast<double>(nodes));
}

std::string depthText(double depth)
{
    const int decimals = depth < 1 ? 2 : 1;
    return fmt::format("{:.{}f}", depth, depth < 100 ? decimals : 0);
}

bool dataIsChecked(const Run& run, const RunNode& node)
{
    return run.lead().kind != "metadata" && run.lead().kind != "command" && !usesNullEngine(run) &&
           !node.facts.contains(fact::deviceZeroPercent) && !node.facts.contains(fact::sourceDigest);
}

} // namespace fg

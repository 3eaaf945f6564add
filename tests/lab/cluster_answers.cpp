#include "tests/lab/cluster_answers.h"

#include "core/measure/error.h"
#include "core/measure/units.h"
#include "core/store/reader.h"
#include "tests/lab/appliance.h"
#include "tests/lab/network.h"
#include "tests/lab/workbench.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::lab {
namespace {

constexpr Bytes nodeCap{8'000'000};

std::string largeReads(std::string_view scales, Duration duration)
{
    return fmt::format("[run]\nrepeats = 1\nscales = [{}]\n[[workload]]\nname = 'reads'\nkind = 'block'\n"
                       "read_percent = 100\nblock_size = '32KiB'\nqueue_depth = 8\nworkers = 1\nfiles = 1\n"
                       "dataset_size = '2MiB'\nwarmup = '300ms'\nduration = '{}'\n",
                       scales, fg::spell(duration));
}

void capNodes(const Network& network)
{
    for (const std::string& node : network.nodes()) {
        network.cap(node, nodeCap);
    }
}

Json scalingOf(const Workbench& workbench)
{
    std::ignore = workbench.measure();
    return workbench.json({"compare", workbench.evaluation()}).at("scaling");
}

Duration firstRequestOf(const std::string& node, std::span<const Request> requests, std::int64_t size)
{
    const auto first = std::ranges::find_if(requests, [&](const Request& request) {
        return request.bytes == size && request.path.find(node) != std::string::npos;
    });
    if (first == requests.end()) {
        throw Error(fmt::format("the appliance saw no request of {}.", node));
    }
    return first->start;
}

} // namespace

std::vector<Bend> measureBends(Duration duration)
{
    const Network network({.racks = 2, .nodesPerRack = 3});
    capNodes(network);
    network.cap("rack1", Bytes{18'000'000});
    network.cap("rack2", Bytes{18'000'000});
    network.cap("storage", Bytes{24'000'000});
    std::vector<Bend> bends{{1, "the node's link", 8e6},
                            {2, "the nodes' links", 8e6},
                            {3, "the rack's uplink", 18e6 / 3},
                            {6, "the storage's link", 24e6 / 6}};
    const Workbench workbench({});
    writeFile(workbench.plan(), network.plan() + largeReads("1, 2, 3, 6", duration));
    for (const Json& row : scalingOf(workbench)) {
        Bend& bend = bends.at(std::ranges::find(bends, row.at("nodes").get<int>(), &Bend::nodes) - bends.begin());
        const Json& efficiency = row.at("efficiency_percent");
        bend.perNode = row.at("per_node").get<double>();
        bend.efficiencyPercent = efficiency.is_null() ? 0 : efficiency.get<double>();
        bend.stragglers = row.at("stragglers").size();
    }
    return bends;
}

Straggling measureStraggling(Duration duration)
{
    const Network network;
    capNodes(network);
    network.cap(Straggling::capped, Bytes{static_cast<std::uint64_t>(Straggling::cap)});
    const Workbench workbench({});
    writeFile(workbench.plan(), network.plan() + largeReads("'slice'", duration));
    const Json stragglers = scalingOf(workbench).at(0).at("stragglers");
    Straggling found{.text = workbench.command({"compare", workbench.evaluation()}).output};
    for (const Json& node : stragglers) {
        found.named.push_back(node.at("host").get<std::string>());
    }
    found.rateOfFirstNamed = stragglers.empty() ? 0 : stragglers[0].at("rate").get<double>();
    return found;
}

std::vector<Start> measureStarts(int runs)
{
    // No check or preparation reads this much at once. Nodes see the appliance itself, with no network in between.
    constexpr std::int64_t size = 12 * kib;
    const Behaviour logging{.readLatency = 20ms, .log = true};
    Appliance appliance;
    const Network network;
    std::vector<Start> starts(runs);
    for (Start& start : starts) {
        appliance.program(logging);
        const Workbench workbench(
            {.hosts = "node[1-4]",
             .candidates = {appliance.mountPoint()},
             .workload = fmt::format("kind = 'block'\nread_percent = 100\nblock_size = '{}B'\nqueue_depth = 1\n"
                                     "workers = 1\nfiles = 1\ndataset_size = '1200KiB'\nwarmup = '0s'\n"
                                     "duration = '500ms'",
                                     size)});
        writeFile(workbench.plan(),
                  fmt::format("[ssh]\nconfig = '{}'\n{}", network.config().string(), readFile(workbench.plan())));
        std::ignore = workbench.measure();
        const std::vector<Request> reads = ofKind(appliance.requests(), Request::Kind::Read);
        const Run run = StoreReader(workbench.evaluation()).runs().at(0);
        std::vector<Duration> firsts;
        for (const RunNode& node : run.nodes) {
            firsts.push_back(firstRequestOf(node.host, reads, size));
            start.uncertainties.emplace_back(parseCount(node.facts.at(fact::clockUncertainty)));
        }
        start.spread = std::ranges::max(firsts) - std::ranges::min(firsts);
    }
    return starts;
}

} // namespace fg::lab

#include "core/analysis/decision/network.h"

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

using Amount = std::optional<double>;

Amount firstKnown(Amount one, Amount other)
{
    return one ? one : other;
}

/// Moving nothing takes no bandwidth, in whatever time.
Amount rateOf(Amount bytes, Amount seconds)
{
    if (bytes == 0.0) {
        return 0;
    }
    return bytes && seconds ? Amount(*bytes / *seconds) : std::nullopt;
}

Amount linksFor(Amount rate, Amount link, double usablePercent)
{
    if (!rate || !link) {
        return std::nullopt;
    }
    // An error in the last digit must not buy a link, and a node without one reaches no storage.
    return std::max(1.0, std::ceil(*rate / (*link * usablePercent / 100) * (1 - 1e-12)));
}

std::vector<std::string> missingIn(const NetworkInputs& inputs)
{
    std::vector<std::string> keys{inputs.ranks ? "" : "ranks",
                                  inputs.ranksPerNode ? "" : "ranks_per_node",
                                  inputs.readVolume ? "" : "read_volume",
                                  inputs.readWithin || inputs.readVolume == 0.0 ? "" : "read_within",
                                  inputs.checkpointSize ? "" : "checkpoint_size",
                                  inputs.writeTime() || inputs.checkpointSize == 0.0 ? "" : "checkpoint_every",
                                  inputs.link ? "" : "link"};
    std::erase(keys, "");
    return keys;
}

} // namespace

NetworkInputs networkInputsOf(const Terms& terms)
{
    const Term network = termIn(terms, "network");
    const auto seconds = [&](std::string_view key) {
        const Amount nanoseconds = network.number(key);
        return nanoseconds ? Amount(*nanoseconds / 1e9) : std::nullopt;
    };
    const Amount gpus = termIn(terms, "cost").number("gpus");
    return {.ranks = firstKnown(network.number("ranks"), gpus > 0.0 ? gpus : std::nullopt),
            .ranksPerNode =
                firstKnown(network.number("ranks_per_node"), termIn(terms, "growth").number("gpus_per_node")),
            .readVolume = network.number("read_volume"),
            .readWithin = seconds("read_within"),
            .checkpointSize = network.number("checkpoint_size"),
            .checkpointEvery = seconds("checkpoint_every"),
            .checkpointWithin = seconds("checkpoint_within"),
            .link = network.number("link"),
            .uplink = firstKnown(network.number("uplink"), network.number("link")),
            .usablePercent = network.number("usable").value_or(100)};
}

NetworkNeed networkNeedOf(const NetworkInputs& inputs)
{
    NetworkNeed need{.read = rateOf(inputs.readVolume, inputs.readWithin),
                     .write = rateOf(inputs.checkpointSize, inputs.writeTime()),
                     .meanWrite = rateOf(inputs.checkpointSize, inputs.checkpointEvery),
                     .missing = missingIn(inputs)};
    if (need.read && need.write) {
        need.total = std::max(*need.read, *need.write);
    }
    if (inputs.ranks && inputs.ranksPerNode) {
        need.nodes = std::ceil(*inputs.ranks / *inputs.ranksPerNode);
        if (need.total) {
            need.perNode = *need.total * std::min(*inputs.ranksPerNode, *inputs.ranks) / *inputs.ranks;
        }
    }
    need.adaptersPerNode = linksFor(need.perNode, inputs.link, inputs.usablePercent);
    need.uplinks = linksFor(need.total, inputs.uplink, inputs.usablePercent);
    return need;
}

} // namespace fg

#include "core/record/mixes.h"

#include "core/record/scenario_facts.h"

#include <fmt/core.h>

namespace fg {
namespace {

constexpr std::string_view anyStream = "stream.";

std::string prefixOf(std::uint32_t stream)
{
    return stream == 0 ? "" : fmt::format("{}{}.", anyStream, stream);
}

Run ledBy(Run run, std::uint32_t stream)
{
    const std::string prefix = prefixOf(stream);
    std::erase_if(run.nodes, [&](const RunNode& node) { return node.facts.contains(prefix + fact::scenarioIdle); });
    for (RunNode& node : run.nodes) {
        Facts own;
        for (const auto& [name, value] : node.facts) {
            if (name.starts_with(prefix) && (stream != 0 || !name.starts_with(anyStream))) {
                own[name.substr(prefix.size())] = value;
            } else if (name == fact::clockUncertainty) {
                own[name] = value;
            }
        }
        node.facts = std::move(own);
    }
    run.leadStream = stream;
    run.fingerprint += stream == 0 ? "" : fmt::format("/{}", stream);
    return run;
}

} // namespace

std::string factOfStream(std::uint32_t stream, std::string_view name)
{
    return prefixOf(stream).append(name);
}

Facts factsOfStream(std::uint32_t stream, const Facts& facts)
{
    Facts stored;
    for (const auto& [name, value] : facts) {
        if (!name.starts_with(anyStream)) {
            stored[prefixOf(stream) + name] = value;
        }
    }
    return stored;
}

std::vector<std::size_t> nodesOfStream(const Run& run, std::uint32_t stream)
{
    const std::string idle = factOfStream(stream, fact::scenarioIdle);
    std::vector<std::size_t> nodes;
    for (std::size_t node = 0; node < run.nodes.size(); ++node) {
        if (!run.nodes[node].facts.contains(idle)) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

std::vector<Run> splitMixes(std::vector<Run> runs)
{
    std::vector<Run> split;
    for (Run& run : runs) {
        if (run.streams.size() == 1) {
            split.push_back(std::move(run));
            continue;
        }
        for (std::uint32_t stream = 0; stream < run.streams.size(); ++stream) {
            split.push_back(ledBy(run, stream));
        }
    }
    return split;
}

} // namespace fg

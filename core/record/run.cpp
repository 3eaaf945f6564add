#include "core/record/run.h"

#include "core/record/data_facts.h"
#include "core/record/gpu_io.h"
#include "core/record/watch_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace fg {
namespace {

constexpr std::array<std::string_view, 5> stateNames{"running", "complete", "cancelled", "failed", "interrupted"};

std::string valueOr(const Facts& texts, std::string_view key)
{
    const auto found = texts.find(key);
    return found == texts.end() ? "" : found->second;
}

} // namespace

std::string_view nameOf(RunState state)
{
    return stateNames.at(static_cast<std::size_t>(state));
}

std::optional<RunState> runStateNamed(std::string_view name)
{
    const auto* found = std::ranges::find(stateNames, name);
    if (found == stateNames.end()) {
        return std::nullopt;
    }
    return static_cast<RunState>(found - stateNames.begin());
}

std::string RunNode::fact(std::string_view name) const
{
    return valueOr(facts, name);
}

std::optional<double> RunNode::number(std::string_view name) const
{
    const std::string text = fact(name);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

std::optional<std::string> missingMount(std::span<const RunNode> nodes)
{
    const auto onRoot = [](const RunNode& node) { return node.fact(fact::mountPoint) == "/"; };
    const bool othersHaveIt = !std::ranges::all_of(nodes, onRoot);
    for (const RunNode& node : nodes) {
        const std::string path = node.fact(fact::path);
        if (onRoot(node) && (othersHaveIt || path.starts_with("/mnt/") || path.starts_with("/media/"))) {
            return fmt::format(
                "Nothing is mounted at {} on {}{}, so that is its boot disk. Mount the storage there, and "
                "exclude any run that was made without it.",
                path, node.host, othersHaveIt ? ", unlike on other nodes" : "");
        }
    }
    return std::nullopt;
}

std::string Stream::setting(std::string_view key) const
{
    return valueOr(settings, key);
}

std::vector<std::string> Run::hosts() const
{
    std::vector<std::string> names;
    names.reserve(nodes.size());
    for (const RunNode& node : nodes) {
        names.push_back(node.host);
    }
    std::ranges::sort(names);
    return names;
}

bool Run::simulated() const
{
    return std::ranges::any_of(nodes, [](const RunNode& node) {
        return node.fact(fact::mountType) == simulatedMountType ||
               node.fact(std::string(fact::scratchPrefix) + fact::mountType) == simulatedMountType ||
               node.fact(fact::engine) == "null" || node.facts.contains(fact::simulatedRoot) ||
               node.facts.contains(fact::gpuStandIn);
    });
}

} // namespace fg

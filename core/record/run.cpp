#include "core/record/run.h"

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
    return names;
}

bool Run::simulated() const
{
    return std::ranges::any_of(nodes, [](const RunNode& node) {
        return node.fact(fact::mountType) == simulatedMountType || node.fact(fact::engine) == "null";
    });
}

} // namespace fg

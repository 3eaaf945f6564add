#include "core/plan/inventory/folding.h"

#include "core/plan/editing.h"
#include "core/plan/inventory/lines.h"

#include <fmt/core.h>

#include <map>

namespace fg {
namespace {

constexpr std::string_view digits = "0123456789";

/// What stands before and after the number in which some names differ.
struct Frame {
    std::string_view before;
    std::string_view after;

    /// Empty for a name of another shape.
    [[nodiscard]] std::string_view numberIn(std::string_view name) const
    {
        if (name.size() <= before.size() + after.size() || !name.starts_with(before) || !name.ends_with(after)) {
            return {};
        }
        const std::string_view number = name.substr(before.size(), name.size() - before.size() - after.size());
        return inventory::isNumber(number) && number.size() <= 18 ? number : "";
    }
};

std::optional<Frame> frameOf(std::string_view name, std::string_view next)
{
    const bool isIpv6 = name.find(':') != std::string_view::npos;
    for (std::size_t start = name.find_first_of(digits); start != std::string_view::npos && !isIpv6;) {
        const std::size_t end = std::min(name.find_first_not_of(digits, start), name.size());
        const Frame frame{name.substr(0, start), name.substr(end)};
        if (!frame.numberIn(name).empty() && !frame.numberIn(next).empty()) {
            return frame;
        }
        start = name.find_first_of(digits, end);
    }
    return std::nullopt;
}

std::string rangesOf(const std::vector<std::string>& numbers)
{
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() &&
               numbers[last + 1] == fmt::format("{:0{}}", std::stoull(numbers[last]) + 1, numbers[first].size())) {
            ++last;
        }
        ranges.push_back(first == last ? numbers[first] : numbers[first] + "-" + numbers[last]);
    }
    return join(ranges, ",");
}

} // namespace

std::string foldHosts(std::span<const Node> nodes)
{
    std::vector<std::string> items;
    for (std::size_t at = 0; at < nodes.size();) {
        const auto frame = at + 1 < nodes.size() ? frameOf(nodes[at].host, nodes[at + 1].host) : std::nullopt;
        if (!frame) {
            items.push_back(nodes[at++].host);
            continue;
        }
        std::vector<std::string> numbers;
        for (; at < nodes.size() && !frame->numberIn(nodes[at].host).empty(); ++at) {
            numbers.emplace_back(frame->numberIn(nodes[at].host));
        }
        items.push_back(fmt::format("{}[{}]{}", frame->before, rangesOf(numbers), frame->after));
    }
    return join(items, ",");
}

std::vector<std::vector<Node>> byRackAndRole(std::span<const Node> nodes)
{
    std::vector<std::vector<Node>> sets;
    std::map<std::pair<std::string, Role>, std::size_t> places;
    for (const Node& node : nodes) {
        const auto [place, isNew] = places.emplace(std::pair(node.rack, node.role), sets.size());
        (isNew ? sets.emplace_back() : sets[place->second]).push_back(node);
    }
    return sets;
}

std::string nodeTables(std::span<const Node> nodes)
{
    std::vector<std::string> tables;
    for (const std::vector<Node>& set : byRackAndRole(nodes)) {
        std::string& table = tables.emplace_back(fmt::format("[[node]]\nhost = {}\n", tomlString(foldHosts(set))));
        if (!set[0].rack.empty()) {
            table += fmt::format("rack = {}\n", tomlString(set[0].rack));
        }
        if (set[0].role != Role::Gpu) {
            table += fmt::format("role = \"{}\"\n", nameOf(set[0].role));
        }
    }
    return join(tables, "\n");
}

} // namespace fg

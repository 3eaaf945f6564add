#include "core/plan/inventory/ansible.h"

#include "core/plan/inventory/lines.h"
#include "core/plan/inventory/names.h"

#include <fmt/core.h>

#include <numeric>

namespace fg::inventory {
namespace {

constexpr std::size_t longestPattern = 400;
constexpr std::string_view portNote = "Ports and users in the file are not used. Put them in the ssh config.";

[[noreturn]] void refuseRange(std::string_view pattern)
{
    throw BadInput(
        fmt::format("the range in {} is not understood. Write it like gpu[01:08], gpu[01:08:2] or gpu-[a:f], "
                    "from low to high.",
                    quote(pattern)));
}

[[noreturn]] void refuseSize(std::string_view pattern)
{
    throw BadInput(fmt::format("{} names more than {} nodes, the most that a plan can have. Narrow the range.",
                               quote(pattern), mostNodes));
}

std::size_t numberIn(std::string_view digits, std::string_view pattern)
{
    if (!isNumber(digits)) {
        refuseRange(pattern);
    }
    if (digits.size() > 18) {
        refuseSize(pattern);
    }
    return std::stoull(std::string(digits));
}

/// What "01:16:2" or "a:f" stands for.
std::vector<std::string> choicesIn(std::string_view range, std::string_view pattern)
{
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const std::vector<std::string_view> parts = split(range, ':');
    const std::string_view from = parts[0].empty() ? "0" : parts[0];
    const auto isLetter = [&](std::string_view end) { return end.size() == 1 && letters.find(end) < letters.size(); };
    const bool ofLetters = isLetter(from) && isLetter(parts[1]);
    const std::size_t first = ofLetters ? letters.find(from) : numberIn(from, pattern);
    const std::size_t last = ofLetters ? letters.find(parts[1]) : numberIn(parts[1], pattern);
    const std::size_t step = parts.size() > 2 ? numberIn(parts[2], pattern) : 1;
    if (last < first || step == 0) {
        refuseRange(pattern);
    }
    if ((last - first) / step >= mostNodes) {
        refuseSize(pattern);
    }
    std::vector<std::string> choices;
    for (std::size_t at = first; at <= last; at += step) {
        choices.push_back(ofLetters ? std::string(1, letters[at]) : fmt::format("{:0{}}", at, from.size()));
    }
    return choices;
}

std::vector<std::string> expandRanges(std::string_view pattern)
{
    std::vector<std::string> names{""};
    for (std::string_view rest = pattern; !rest.empty();) {
        const std::size_t close = std::min(rest.find(']'), rest.size() - 1);
        const std::string_view piece = rest.substr(0, close + 1);
        rest.remove_prefix(piece.size());
        const std::size_t open = piece.ends_with(']') ? piece.find('[') : std::string_view::npos;
        const std::string_view inside = open < close ? piece.substr(open + 1, close - open - 1) : "";
        const auto colons = std::ranges::count(inside, ':');
        const bool isRange = (colons == 1 || colons == 2) && inside.find("::") == std::string_view::npos;
        const std::vector<std::string> choices = isRange ? choicesIn(inside, pattern) : std::vector<std::string>{""};
        if (names.size() * choices.size() > mostNodes) {
            refuseSize(pattern);
        }
        std::vector<std::string> longer;
        longer.reserve(names.size() * choices.size());
        for (const std::string& name : names) {
            for (const std::string& choice : choices) {
                longer.push_back(fmt::format("{}{}{}", name, isRange ? piece.substr(0, open) : piece, choice));
            }
        }
        names = std::move(longer);
    }
    return names;
}

} // namespace

std::vector<Roster::Id> addAnsibleHosts(Roster& roster, std::string_view pattern)
{
    if (pattern.size() > longestPattern) {
        throw BadInput(fmt::format("{} is too long for a host. Put each on a line of its own.", quote(pattern)));
    }
    const std::string_view hosts = withoutColonNumber(pattern);
    if (hosts.size() < pattern.size()) {
        roster.note(portNote);
    }
    std::vector<Roster::Id> ids;
    for (const std::string& name : expandRanges(hosts)) {
        roster.spend(std::ranges::count(hosts, ']'));
        std::ranges::copy(roster.add(name), std::back_inserter(ids));
    }
    return ids;
}

std::optional<Fact> factOfVariable(Roster& roster, std::string_view name)
{
    const std::string key = lowerCase(name);
    if (isOneOf(key, {"rack", "rack_name", "rack_id"})) {
        return Fact::Rack;
    }
    if (isOneOf(key, {"role", "node_role"})) {
        return Fact::Role;
    }
    if (isOneOf(key, {"ansible_host", "ansible_ssh_host"})) {
        return Fact::Address;
    }
    if (isOneOf(key, {"ansible_port", "ansible_ssh_port", "ansible_user", "ansible_ssh_user"})) {
        roster.note(portNote);
    }
    return std::nullopt;
}

void finishAnsibleGroups(Roster& roster)
{
    const Roster::Id all = roster.group("all");
    std::vector<Roster::Id> hosts(roster.size());
    std::iota(hosts.begin(), hosts.end(), 0);
    roster.enrol(all, hosts);
    for (Roster::Id group = 0; group < roster.groupCount(); ++group) {
        const std::string name = replaceAll(lowerCase(roster.groupName(group)), "-", "_");
        if (group != all) {
            roster.nest(all, group);
        }
        // Not every name that starts so: "storage_clients" are the very nodes that make the load.
        if (isOneOf(name, {"storage", "storage_node", "storage_nodes", "storage_servers"})) {
            roster.tellOfGroup(group, Fact::StorageGroup, name);
        } else if (namesService(name)) {
            roster.tellOfGroup(group, Fact::Service, name);
        } else if (namesWorkers(name)) {
            roster.tellOfGroup(group, Fact::GpuGroup, name);
        }
    }
    roster.judgeByNames();
}

} // namespace fg::inventory

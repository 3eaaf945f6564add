#include "core/plan/inventory/roster.h"

#include "core/plan/hosts.h"
#include "core/plan/inventory/folding.h"
#include "core/plan/inventory/lines.h"
#include "core/plan/inventory/names.h"

#include <fmt/core.h>

#include <set>

namespace fg::inventory {
namespace {

/// More than a plan can have, since a group may be all that is wanted of them.
constexpr std::size_t mostHosts = 8 * mostNodes;
constexpr std::size_t mostSteps = 1'000'000;
constexpr std::size_t mostNotes = 12;
constexpr std::size_t longestValue = 200;

constexpr std::size_t placeOf(Fact fact)
{
    return static_cast<std::size_t>(fact);
}

void checkValue(std::string_view value)
{
    if (value.size() > longestValue) {
        throw BadInput(fmt::format("{} is longer than {} bytes. Shorten it.", quote(value), longestValue));
    }
    if (value.find('\n') != std::string_view::npos || printable(value) != value) {
        throw BadInput(
            fmt::format("{} has a tab, a line break or another control character in it. Remove that.", quote(value)));
    }
}

} // namespace

std::vector<Roster::Id> Roster::add(std::string_view hosts)
{
    std::vector<Id> ids;
    for (std::string& name : expandHosts(hosts)) {
        const auto [known, isNew] = hostIds_.emplace(lowerCase(name), hosts_.size());
        if (isNew) {
            hosts_.push_back({.name = std::move(name)});
        }
        ids.push_back(known->second);
    }
    if (hosts_.size() > mostHosts) {
        throw BadInput(
            fmt::format("the file names more than {} hosts, the most for an inventory. Narrow the ranges.", mostHosts));
    }
    spend(ids.size());
    return ids;
}

std::vector<Roster::Id> Roster::find(std::string_view hosts)
{
    std::vector<Id> ids;
    for (const std::string& name : expandHosts(hosts)) {
        spend(1);
        if (const auto known = hostIds_.find(lowerCase(name)); known != hostIds_.end()) {
            ids.push_back(known->second);
        }
    }
    return ids;
}

const std::string& Roster::factOf(Id host, Fact fact) const
{
    return hosts_[host].facts.at(placeOf(fact));
}

void Roster::keep(Facts& facts, Fact fact, std::string_view value)
{
    value = trim(value.substr(0, 2 * longestValue));
    spend(1);
    if (value.find("{{") != std::string_view::npos || value.find("{%") != std::string_view::npos) {
        note(fmt::format("{} is a template, which is not worked out, so it is left out.", quote(value)));
    } else if (!value.empty()) {
        checkValue(value);
        facts.at(placeOf(fact)) = value;
    }
}

void Roster::tellOfHosts(std::span<const Id> hosts, Fact fact, std::string_view value)
{
    for (const Id host : hosts) {
        keep(hosts_[host].facts, fact, value);
    }
}

Roster::Id Roster::group(std::string_view name)
{
    checkValue(name);
    const auto [known, isNew] = groupIds_.emplace(lowerCase(name), groups_.size());
    if (isNew) {
        spend(20);
        groups_.push_back({.name = std::string(name)});
        tellOfGroup(known->second, Fact::RackGroup, namesRack(known->first) ? name : "");
    }
    return known->second;
}

void Roster::enrol(Id group, std::span<const Id> hosts)
{
    spend(hosts.size());
    groups_[group].hosts.insert(groups_[group].hosts.end(), hosts.begin(), hosts.end());
}

void Roster::nest(Id parent, Id child)
{
    spend(1);
    groups_[parent].children.push_back(child);
}

void Roster::tellOfGroup(Id group, Fact fact, std::string_view value)
{
    keep(groups_[group].facts, fact, value);
}

void Roster::judgeByNames()
{
    for (Host& host : hosts_) {
        const std::string_view name = withoutUser(host.name);
        if (namesService(name.substr(0, name.find('.')))) {
            host.facts.at(placeOf(Fact::Service)) = host.name;
        }
    }
}

void Roster::noteGap(std::string_view sentence)
{
    gap_ = gap_.empty() ? sentence : gap_;
    note(sentence);
}

void Roster::note(std::string_view sentence)
{
    if (notes_.size() <= mostNotes && std::ranges::find(notes_, sentence) == notes_.end()) {
        notes_.emplace_back(notes_.size() < mostNotes ? sentence : "There are more notes than these.");
    }
}

void Roster::spend(std::size_t steps)
{
    spent_ += steps;
    if (spent_ > mostSteps) {
        throw BadInput("the file's ranges, groups or aliases stand for too many entries. Save only the hosts that you "
                       "need, with their racks.");
    }
}

/// Each group comes after all of its parents.
std::vector<Roster::Id> Roster::groupsFromTheTop() const
{
    std::vector<std::size_t> parents(groups_.size());
    for (const Group& group : groups_) {
        for (const Id child : group.children) {
            ++parents[child];
        }
    }
    std::vector<Id> order;
    for (Id group = 0; group < groups_.size(); ++group) {
        if (parents[group] == 0) {
            order.push_back(group);
        }
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
        for (const Id child : groups_[order[next]].children) {
            if (--parents[child] == 0) {
                order.push_back(child);
            }
        }
    }
    if (order.size() == groups_.size()) {
        return order;
    }
    // Some of those that are left merely hang below the circle. Climbing for long enough ends on it.
    std::vector<Id> above(groups_.size());
    Id lost = 0;
    for (Id group = 0; group < groups_.size(); ++group) {
        for (const Id child : parents[group] > 0 ? std::span(groups_[group].children) : std::span<const Id>()) {
            above[child] = group;
            lost = child;
        }
    }
    for (std::size_t step = 0; step < groups_.size(); ++step) {
        lost = above[lost];
    }
    throw BadInput(fmt::format("the group {} contains itself. Take it out of the children of {}.",
                               quote(groups_[lost].name), quote(groups_[above[lost]].name)));
}

void Roster::handDownFacts()
{
    const std::vector<Id> order = groupsFromTheTop();
    std::vector<std::size_t> depth(groups_.size());
    for (const Id group : order) {
        for (const Id child : groups_[group].children) {
            depth[child] = std::max(depth[child], depth[group] + 1);
        }
    }
    const auto offer = [&](std::optional<Id>& holder, Id group) {
        if (!holder || std::tie(depth[*holder], groups_[*holder].name) < std::tie(depth[group], groups_[group].name)) {
            holder = group;
        }
    };
    for (std::size_t fact = 0; fact < factCount; ++fact) {
        // The group whose word counts, for each group and for each host.
        std::vector<std::optional<Id>> ofGroup(groups_.size());
        std::vector<std::optional<Id>> ofHost(hosts_.size());
        for (const Id group : order) {
            const std::optional<Id> speaker = groups_[group].facts.at(fact).empty() ? ofGroup[group] : group;
            if (speaker) {
                std::ranges::for_each(groups_[group].children, [&](Id child) { offer(ofGroup[child], *speaker); });
                std::ranges::for_each(groups_[group].hosts, [&](Id host) { offer(ofHost[host], *speaker); });
            }
        }
        for (Id host = 0; host < hosts_.size(); ++host) {
            if (std::string& own = hosts_[host].facts.at(fact); own.empty() && ofHost[host]) {
                own = groups_[*ofHost[host]].facts.at(fact);
            }
        }
    }
}

std::vector<bool> Roster::membersOf(std::string_view name) const
{
    const std::string wanted = lowerCase(trim(name));
    const auto known = groupIds_.find(wanted);
    const bool isGroup = known != groupIds_.end();
    if (wanted.empty() || (wanted == "all" && !isGroup)) {
        return std::vector(hosts_.size(), true);
    }
    std::vector<bool> members(hosts_.size());
    std::vector<bool> seen(groups_.size());
    for (std::vector<Id> open = isGroup ? std::vector{known->second} : std::vector<Id>(); !open.empty();) {
        const Id group = open.back();
        open.pop_back();
        if (!seen[group]) {
            seen[group] = true;
            std::ranges::for_each(groups_[group].hosts, [&](Id host) { members[host] = true; });
            open.insert(open.end(), groups_[group].children.begin(), groups_[group].children.end());
        }
    }
    std::vector<std::string_view> names{"all"};
    for (Id host = 0; host < hosts_.size() && !isGroup; ++host) {
        members[host] = lowerCase(factOf(host, Fact::Rack)) == wanted;
        names.emplace_back(factOf(host, Fact::Rack).empty() ? names[0] : factOf(host, Fact::Rack));
    }
    if (!isGroup && std::ranges::count(members, true) == 0) {
        std::ranges::for_each(groups_, [&](const Group& group) { names.emplace_back(group.name); });
        throw BadInput(fmt::format("there is no group or rack {}. The nearest is {}; `feedgauge nodes` lists them.{}{}",
                                   quote(name), quote(nearest(name, names)), gap_.empty() ? "" : " ", gap_));
    }
    return members;
}

Role Roster::roleOf(Id host)
{
    const std::string& stated = factOf(host, Fact::Role);
    if (const std::optional<Role> role = statedRole(stated)) {
        return *role;
    }
    if (factOf(host, Fact::GpuGroup).empty()) {
        if (!factOf(host, Fact::StorageGroup).empty()) {
            return Role::Storage;
        }
        if (!factOf(host, Fact::Service).empty()) {
            return Role::Client;
        }
    }
    if (!stated.empty()) {
        note(fmt::format("The role {} counts as gpu, so its hosts would run workloads. Choose a group without them.",
                         quote(stated)));
    }
    return Role::Gpu;
}

void Roster::noteRoles(Inventory& found, const std::vector<bool>& members)
{
    // Whoever chooses nothing but login nodes means them.
    if (std::ranges::count(found.nodes, Role::Client, &Node::role) == std::ssize(found.nodes)) {
        std::ranges::for_each(found.nodes, [](Node& node) { node.role = Role::Gpu; });
        return;
    }
    std::vector<Node> serving;
    std::vector<Node> ungrouped;
    bool anyGrouped = false;
    for (std::size_t host = 0, place = 0; host < hosts_.size(); place += members[host++] ? 1 : 0) {
        if (!members[host]) {
            continue;
        }
        const Node& node = found.nodes[place];
        const bool isGrouped = !factOf(host, Fact::GpuGroup).empty();
        anyGrouped = anyGrouped || isGrouped;
        if (node.role == Role::Client) {
            serving.push_back(node);
        } else if (node.role == Role::Gpu && !isGrouped && factOf(host, Fact::Role).empty()) {
            ungrouped.push_back(node);
        }
    }
    if (!serving.empty()) {
        note(fmt::format("Taken for login or management nodes, which a plan leaves out: {}. To use one, name it as a "
                         "host.",
                         printable(foldHosts(serving), longestValue)));
    }
    if (anyGrouped && !ungrouped.empty()) {
        note(fmt::format("In no group of GPU or compute nodes, yet taken for gpu nodes: {}. Choose a group to leave "
                         "them out.",
                         printable(foldHosts(ungrouped), longestValue)));
    }
}

Node Roster::nodeOf(Id host, bool byAddress)
{
    const std::string& rack = factOf(host, Fact::Rack);
    Node node{.host = nameOf(host), .rack = rack.empty() ? factOf(host, Fact::RackGroup) : rack, .role = roleOf(host)};
    const std::string& address = factOf(host, Fact::Address);
    if (address.empty() || address == node.host) {
        return node;
    }
    if (!byAddress) {
        note("The file has addresses beside its names. If ssh does not know the names, use --addresses, or "
             "addresses = true in a plan.");
        return node;
    }
    const std::vector<std::string> addresses = expandHosts(address);
    if (addresses.size() != 1) {
        throw BadInput(fmt::format("{} has several addresses, {}. Keep one.", quote(node.host), quote(address)));
    }
    node.host = addresses[0];
    return node;
}

Inventory Roster::choose(const InventoryChoice& choice)
{
    handDownFacts();
    const std::vector<bool> members = membersOf(choice.group);
    if (const std::size_t count = std::ranges::count(members, true); count > mostNodes) {
        throw BadInput(fmt::format("these are {} nodes, and a plan can have {}. Choose a smaller group of them.", count,
                                   mostNodes));
    }
    Inventory found;
    std::set<std::string> taken;
    for (Id host = 0; host < hosts_.size(); ++host) {
        if (!members[host]) {
            continue;
        }
        found.nodes.push_back(nodeOf(host, choice.addresses));
        if (!taken.insert(lowerCase(found.nodes.back().host)).second) {
            throw BadInput(fmt::format("{} shares the address {} with another host. Use their names, and give each "
                                       "its HostName and Port in the ssh config.",
                                       quote(nameOf(host)), quote(found.nodes.back().host)));
        }
    }
    noteRoles(found, members);
    const std::size_t rackless = std::ranges::count(found.nodes, "", &Node::rack);
    if (rackless > 0 && rackless < found.nodes.size()) {
        note(fmt::format("The file gives no rack for {} of these {} nodes.", rackless, found.nodes.size()));
    }
    std::ranges::transform(groups_, std::back_inserter(found.groups), &Group::name);
    found.notes = notes_;
    const auto chosen = groupIds_.find(lowerCase(trim(choice.group)));
    found.gap = chosen != groupIds_.end() && groups_[chosen->second].isWhole ? "" : gap_;
    return found;
}

} // namespace fg::inventory

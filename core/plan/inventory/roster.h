#pragma once

#include "core/plan/inventory/inventory.h"

#include <array>
#include <map>

namespace fg::inventory {

/// What a file can say of a host, or of all hosts of a group. The last four follow from names, and count only
/// where no rack or role is stated.
enum class Fact : std::uint8_t { Rack, Role, Address, RackGroup, StorageGroup, GpuGroup, Service };
inline constexpr std::size_t factCount = 7;

/// Gathers hosts and groups as a reader meets them. Names match in any letter case. It throws BadInput, without a line.
class Roster {
public:
    using Id = std::size_t;

    /// The hosts of a text such as "gpu[01-08]", checked as a plan's are. Those that are new are added.
    std::vector<Id> add(std::string_view hosts);
    /// Those of them that are here already.
    std::vector<Id> find(std::string_view hosts);
    [[nodiscard]] std::size_t size() const { return hosts_.size(); }
    [[nodiscard]] const std::string& nameOf(Id host) const { return hosts_[host].name; }
    [[nodiscard]] const std::string& factOf(Id host, Fact fact) const;
    void tellOfHosts(std::span<const Id> hosts, Fact fact, std::string_view value);

    /// Added if it is new.
    Id group(std::string_view name);
    [[nodiscard]] std::size_t groupCount() const { return groups_.size(); }
    [[nodiscard]] const std::string& groupName(Id group) const { return groups_[group].name; }
    void enrol(Id group, std::span<const Id> hosts);
    /// `parent` then has the hosts of `child` too. As in Ansible, a host's own facts win, then the innermost group's.
    void nest(Id parent, Id child);
    void tellOfGroup(Id group, Fact fact, std::string_view value);

    /// Takes the hosts that are named like "login1" for login or management nodes.
    void judgeByNames();
    /// The group lists its hosts by name, and all of them are here.
    void vouchFor(Id group) { groups_[group].isWhole = true; }
    /// Notes why hosts may be missing.
    void noteGap(std::string_view sentence);

    /// Only the first few are kept, each once.
    void note(std::string_view sentence);
    /// Counts work, and refuses a small file that stands for far too much of it.
    void spend(std::size_t steps);

    Inventory choose(const InventoryChoice& choice);

private:
    using Facts = std::array<std::string, factCount>;
    struct Host {
        std::string name;
        Facts facts;
    };
    struct Group {
        std::string name;
        Facts facts;
        std::vector<Id> hosts;
        std::vector<Id> children;
        bool isWhole = false;
    };

    void keep(Facts& facts, Fact fact, std::string_view value);
    [[nodiscard]] std::vector<Id> groupsFromTheTop() const;
    void handDownFacts();
    [[nodiscard]] std::vector<bool> membersOf(std::string_view name) const;
    Role roleOf(Id host);
    void noteRoles(Inventory& found, const std::vector<bool>& members);
    Node nodeOf(Id host, bool byAddress);

    std::vector<Host> hosts_;
    std::vector<Group> groups_;
    std::map<std::string, Id> hostIds_;
    std::map<std::string, Id> groupIds_;
    std::vector<std::string> notes_;
    std::string gap_;
    std::size_t spent_ = 0;
};

} // namespace fg::inventory

#include "core/plan/hosts.h"
#include "core/plan/inventory/formats.h"
#include "core/plan/inventory/slurm.h"

#include <fmt/core.h>

namespace fg::inventory {
namespace {

/// A switch's name need not be fit for a host, unless it has a range.
std::vector<std::string> switchesIn(std::string_view item)
{
    return item.find('[') == std::string_view::npos ? std::vector{std::string(item)} : expandHosts(item);
}

void putInRack(Roster& roster, std::span<const Roster::Id> hosts, const std::string& rack)
{
    for (const Roster::Id host : hosts) {
        if (const std::string& earlier = roster.factOf(host, Fact::Rack); earlier.empty()) {
            roster.tellOfHosts({&host, 1}, Fact::Rack, rack);
        } else if (earlier != rack) {
            roster.note(fmt::format("{} is under both {} and {}. The first is taken as its rack.", roster.nameOf(host),
                                    earlier, rack));
        }
    }
}

} // namespace

void readSwitch(const SlurmRecord& record, Roster& roster, bool onlyKnown)
{
    if (!isOneOf(record.kind, {"switchname", "blockname"})) {
        return;
    }
    const bool hasChildren = record.values.contains("nodes") || record.values.contains("switches");
    if (record.name.empty() || (record.kind == "switchname" && !hasChildren)) {
        throw BadInput("a switch needs a name, and Nodes or Switches. Write it like SwitchName=s1 Nodes=gpu[01-08].");
    }
    const Roster::Id group = roster.group(record.name);
    const std::string switches = record["switches"] == "(null)" ? "" : record["switches"];
    for (const std::string_view item : itemsOf(switches)) {
        for (const std::string& child : switchesIn(item)) {
            roster.nest(group, roster.group(child));
        }
    }
    // `scontrol show topology` also lists the nodes of switches higher up, which are no racks.
    const std::string nodes = switches.empty() ? record["nodes"] : "";
    for (const std::string_view item : itemsOf(nodes)) {
        const std::vector<Roster::Id> hosts = onlyKnown ? roster.find(item) : roster.add(item);
        roster.enrol(group, hosts);
        putInRack(roster, hosts, record.name);
    }
}

bool looksLikeTopology(const Text& text)
{
    return hasSlurmRecord(text, {"switchname", "blockname"});
}

void readTopology(const Text& text, Roster& roster)
{
    eachSlurmRecord(text, roster, [&](const SlurmRecord& record) {
        if (record.values.contains("nodes") && !isOneOf(record.kind, {"switchname", "blockname"})) {
            throw BadInput("these nodes are under no switch. Start the line with SwitchName= or BlockName=.");
        }
        readSwitch(record, roster, false);
    });
}

} // namespace fg::inventory

#include "core/plan/hosts.h"
#include "core/plan/inventory/formats.h"
#include "core/plan/inventory/slurm.h"

#include <numeric>
#include <set>

namespace fg::inventory {
namespace {

/// A line named DEFAULT stands for no node or partition: it gives values to the lines after it.
std::optional<SlurmRecord> withDefaults(SlurmRecord record, SlurmRecord& defaults)
{
    for (const char* key : {"feature", "features", "nodes"}) {
        if (defaults.values.contains(key)) {
            record.values.emplace(key, defaults[key]);
        }
    }
    if (lowerCase(record.name) != "default") {
        return record;
    }
    defaults = std::move(record);
    return std::nullopt;
}

void readNodes(const SlurmRecord& record, Roster& roster)
{
    std::vector<Roster::Id> hosts;
    for (const std::string_view item : itemsOf(record.name)) {
        std::ranges::copy(roster.add(item), std::back_inserter(hosts));
    }
    const std::string features = record["features"].empty() ? record["feature"] : record["features"];
    for (const std::string_view feature : itemsOf(features)) {
        roster.enrol(roster.group(feature), hosts);
    }
    const std::string listed = record["nodeaddr"].empty() ? record["nodehostname"] : record["nodeaddr"];
    const std::vector<std::string> addresses = listed.empty() ? std::vector<std::string>() : expandHosts(listed);
    roster.spend(addresses.size());
    for (std::size_t place = 0; place < hosts.size() && !addresses.empty(); ++place) {
        if (addresses.size() == 1 || place < addresses.size()) {
            roster.tellOfHosts({&hosts[place], 1}, Fact::Address, addresses[place % addresses.size()]);
        }
    }
}

/// A partition or a node set.
void readGroup(const SlurmRecord& record, const std::set<std::string>& nodeSets, Roster& roster)
{
    const Roster::Id group = roster.group(record.name);
    const auto takeIn = [&](std::string_view other) {
        if (const Roster::Id child = roster.group(other); child != group) {
            roster.nest(group, child);
        }
    };
    if (record.kind == "nodeset" && !record["feature"].empty()) {
        takeIn(record["feature"]);
    }
    const std::string nodes = record["nodes"];
    for (const std::string_view item : itemsOf(nodes)) {
        if (lowerCase(item) == "all") {
            std::vector<Roster::Id> hosts(roster.size());
            std::iota(hosts.begin(), hosts.end(), 0);
            roster.enrol(group, hosts);
        } else if (nodeSets.contains(lowerCase(item))) {
            takeIn(item);
        } else if (item != "(null)") {
            roster.enrol(group, roster.find(item));
        }
    }
}

} // namespace

bool looksLikeSlurmConf(const Text& text)
{
    // Ansible's variables can have such names too.
    return hasSlurmRecord(text, {"nodename", "partitionname", "slurmctldhost", "controlmachine", "clustername"}) &&
           !text.anyLine([](std::string_view line) { return line.ends_with(":vars]"); });
}

void readSlurmConf(const Text& text, Roster& roster)
{
    SlurmRecord nodeDefaults;
    std::set<std::string> nodeSets;
    eachSlurmRecord(text, roster, [&](const SlurmRecord& record) {
        if (record.kind == "nodeset") {
            nodeSets.insert(lowerCase(record.name));
        } else if (record.kind == "nodename") {
            if (const auto full = withDefaults(record, nodeDefaults)) {
                readNodes(*full, roster);
            }
        }
    });
    // A second pass, since a partition may stand above its nodes.
    SlurmRecord partitionDefaults;
    eachSlurmRecord(text, roster, [&](const SlurmRecord& record) {
        readSwitch(record, roster, true);
        if (record.kind == "nodeset") {
            readGroup(record, nodeSets, roster);
        } else if (record.kind == "partitionname") {
            if (const auto full = withDefaults(record, partitionDefaults)) {
                readGroup(*full, nodeSets, roster);
            }
        }
    });
    const std::filesystem::path topology = text.file().parent_path() / "topology.conf";
    if (std::error_code unknown; is_regular_file(topology, unknown)) {
        roster.note("Racks are taken from the topology.conf beside the file.");
        eachSlurmRecord(Text(readInventoryFile(topology), topology), roster,
                        [&](const SlurmRecord& record) { readSwitch(record, roster, true); });
    }
}

} // namespace fg::inventory

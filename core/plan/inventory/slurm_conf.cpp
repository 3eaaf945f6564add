#include "core/plan/hosts.h"
#include "core/plan/inventory/formats.h"
#include "core/plan/inventory/slurm.h"

#include <fmt/core.h>

#include <numeric>
#include <set>

namespace fg::inventory {
namespace {

/// A line named DEFAULT stands for no node or partition: it gives values to the lines after it.
std::optional<SlurmRecord> withDefaults(SlurmRecord record, SlurmRecord& defaults)
{
    for (const char* key : {"features", "nodes", "state"}) {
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

/// In lower case. They are known before any node is read.
struct Names {
    std::set<std::string> partitions;
    std::set<std::string> nodeSets;

    /// A partition "gpu" need not have all the nodes with the feature "gpu".
    [[nodiscard]] std::string groupOfFeature(std::string_view feature) const
    {
        const bool isTaken = partitions.contains(lowerCase(feature)) || nodeSets.contains(lowerCase(feature));
        return fmt::format("{}{}", isTaken ? "feature:" : "", feature);
    }
};

void readNodes(const SlurmRecord& record, const Names& names, Roster& roster)
{
    if (itemsOf(record.name).empty()) {
        throw BadInput("NodeName has no value. Write it like NodeName=gpu[01-08], or remove the line.");
    }
    std::vector<Roster::Id> hosts;
    for (const std::string_view item : itemsOf(record.name)) {
        std::ranges::copy(roster.add(item), std::back_inserter(hosts));
    }
    const std::string features = record["features"];
    for (const std::string_view feature : itemsOf(features)) {
        roster.enrol(roster.group(names.groupOfFeature(feature)), hosts);
    }
    if (isOneOf(lowerCase(record["state"]), {"down", "drain", "fail", "failing", "future", "cloud"})) {
        roster.note(fmt::format("The state of {} is {}, so expect no answer from there.", quote(record.name),
                                quote(record["state"])));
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
void readGroup(const SlurmRecord& record, const Names& names, Roster& roster)
{
    const Roster::Id group = roster.group(record.name);
    const auto takeIn = [&](std::string_view other) {
        if (const Roster::Id child = roster.group(other); child != group) {
            roster.nest(group, child);
        }
    };
    if (record.kind == "nodeset" && !record["features"].empty()) {
        takeIn(names.groupOfFeature(record["features"]));
    }
    const std::string nodes = record["nodes"];
    bool isWhole = record.kind == "partitionname";
    for (const std::string_view item : itemsOf(nodes)) {
        if (lowerCase(item) == "all") {
            std::vector<Roster::Id> hosts(roster.size());
            std::iota(hosts.begin(), hosts.end(), 0);
            roster.enrol(group, hosts);
            isWhole = false;
        } else if (names.nodeSets.contains(lowerCase(item))) {
            takeIn(item);
            isWhole = false;
        } else if (item != "(null)") {
            const std::vector<Roster::Id> hosts = roster.find(item);
            roster.enrol(group, hosts);
            if (hosts.size() < expandHosts(item).size()) {
                roster.note(
                    fmt::format("{} lists nodes that no NodeName defines, and they are left out.", quote(record.name)));
                isWhole = false;
            }
        }
    }
    if (isWhole) {
        roster.vouchFor(group);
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
    Names names;
    eachSlurmRecord(text, roster, [&](const SlurmRecord& record) {
        if (isOneOf(record.kind, {"nodeset", "partitionname"})) {
            (record.kind == "nodeset" ? names.nodeSets : names.partitions).insert(lowerCase(record.name));
        }
    });
    SlurmRecord nodeDefaults;
    eachSlurmRecord(text, roster, [&](const SlurmRecord& record) {
        if (record.kind == "nodename") {
            if (const auto full = withDefaults(record, nodeDefaults)) {
                readNodes(*full, names, roster);
            }
        }
    });
    roster.judgeByNames();
    // Another pass, since a partition may stand above its nodes.
    SlurmRecord partitionDefaults;
    eachSlurmRecord(text, roster, [&](const SlurmRecord& record) {
        readSwitch(record, roster, true);
        if (record.kind == "nodeset") {
            readGroup(record, names, roster);
        } else if (record.kind == "partitionname") {
            if (const auto full = withDefaults(record, partitionDefaults)) {
                readGroup(*full, names, roster);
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

#include "app/cli/nodes_command.h"

#include "app/cli/json_parts.h"
#include "app/cli/table.h"
#include "core/measure/text.h"
#include "core/plan/inventory/folding.h"
#include "core/plan/inventory/inventory.h"

#include <fmt/core.h>

namespace fg {
namespace {

Json nodeJson(const Node& node)
{
    return {{"host", node.host}, {"rack", textOrNull(node.rack)}, {"role", nameOf(node.role)}};
}

std::string listing(const Inventory& inventory)
{
    Table table({"Rack", "Role", ">Nodes", "Hosts"});
    for (const std::vector<Node>& set : byRackAndRole(inventory.nodes)) {
        table.add({set[0].rack, std::string(nameOf(set[0].role)), std::to_string(set.size()), foldHosts(set)});
    }
    std::string text = fmt::format("{}, read as {}.\n", plural(inventory.nodes.size(), "node"), inventory.format);
    if (!inventory.nodes.empty()) {
        text += "\n" + table.text();
    }
    if (!inventory.groups.empty()) {
        text += fmt::format("\nGroups, for --group: {}\n", printable(join(inventory.groups, ", ")));
    }
    return text;
}

} // namespace

Exit nodesCommand(const NodesArguments& arguments, bool json)
{
    const Inventory inventory = loadInventory(arguments.inventory, {arguments.group, arguments.addresses});
    if (json) {
        fmt::print("{}", print({{"nodes", listOf(inventory.nodes, nodeJson)},
                                {"format", inventory.format},
                                {"groups", inventory.groups},
                                {"notes", inventory.notes}}));
    } else {
        fmt::print("{}", arguments.toml ? nodeTables(inventory.nodes) : listing(inventory));
    }
    std::ignore = std::fflush(stdout); // So that the notes come last where both go to one file.
    if (inventory.nodes.empty()) {
        fmt::print(stderr, "Note: The {} has no hosts. Check whether they are commented out.\n",
                   arguments.group.empty() ? "file" : "group");
    }
    for (const std::string& note : inventory.notes) {
        fmt::print(stderr, "Note: {}\n", printable(note));
    }
    return Exit::Done;
}

} // namespace fg

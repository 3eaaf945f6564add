#include "core/plan/node_inventory.h"

#include "core/measure/text.h"
#include "core/plan/inventory/inventory.h"
#include "core/plan/inventory_notes.h"
#include "core/plan/paths.h"
#include "core/plan/syntax.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

bool wantsAddresses(const Section& node)
{
    const std::string text = lowerCase(join(node.settingTexts("addresses"), ", "));
    if (!text.empty() && text != "true" && text != "false") {
        node.fail("addresses", fmt::format("addresses: {} is not understood. Write true or false.", quote(text)));
    }
    return text == "true";
}

/// A plan is read again and again while it is edited, so a pipe or a device will not do.
void requireFile(const std::filesystem::path& file)
{
    std::error_code error;
    if (!is_regular_file(file, error)) {
        throw BadInput(fmt::format("cannot read {}: {}. Plans and evaluations do not hold their inventories, so copy "
                                   "the file there, correct the path, or name the nodes with host.",
                                   file.string(), error ? error.message() : "it is not a plain file"));
    }
}

Inventory inventoryOf(const Section& node, const std::filesystem::path& planFile)
{
    const std::string named = node.required("inventory", "hosts.ini");
    const InventoryChoice choice{node.name("group", ""), wantsAddresses(node)};
    try {
        const std::filesystem::path file = localPath(named, planFile);
        requireFile(file);
        return loadInventory(file, choice);
    } catch (const BadInput& error) {
        node.fail("inventory", fmt::format("inventory: {}", error.what()));
    }
}

} // namespace

bool namesInventory(const Section& node)
{
    if (node.text("inventory").value_or("").empty()) {
        for (const std::string_view key : {"group", "addresses"}) {
            if (node.has(key)) {
                node.fail(key, fmt::format("{}: it is for an inventory, and this [[node]] names none. Add one, like "
                                           "inventory = \"hosts.ini\", or remove the key.",
                                           key));
            }
        }
        return false;
    }
    if (!join(node.texts("host"), "").empty()) {
        node.fail("host", "host: this [[node]] has an inventory too. Remove one, or give each a [[node]] of its own.");
    }
    return true;
}

std::vector<Node> readInventory(const Section& node, const std::filesystem::path& planFile)
{
    Inventory inventory = inventoryOf(node, planFile);
    if (!inventory.gap.empty()) {
        node.fail("inventory", "inventory: " + inventory.gap);
    }
    if (inventory.nodes.empty()) {
        const std::string_view key = node.name("group", "").empty() ? "inventory" : "group";
        node.fail(key, fmt::format("{}: {} has no hosts. Check whether they are commented out; `feedgauge nodes` shows "
                                   "what is read.",
                                   key, quote(node.text(key).value_or(""))));
    }
    std::erase_if(inventory.nodes, [](const Node& each) { return each.role == Role::Client; });
    return std::move(inventory.nodes);
}

std::vector<std::string> inventoryNotes(const Plan& plan, const std::filesystem::path& planFile)
{
    const PlanSource source(plan.text, planFile);
    const toml::table root = parseToml(source);
    std::vector<std::string> lines;
    for (const Section& node : Section(source, root, "the plan").tables("node")) {
        if (!namesInventory(node)) {
            continue;
        }
        for (const std::string& note : inventoryOf(node, planFile).notes) {
            std::string line = printable(fmt::format("{}: {}", node.text("inventory").value_or(""), note));
            if (std::ranges::find(lines, line) == lines.end()) {
                lines.push_back(std::move(line));
            }
        }
    }
    return lines;
}

} // namespace fg

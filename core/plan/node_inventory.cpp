#include "core/plan/node_inventory.h"

#include "core/measure/text.h"
#include "core/plan/inventory/inventory.h"
#include "core/plan/paths.h"

#include <fmt/core.h>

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
    const std::string named = node.required("inventory", "hosts.ini");
    const InventoryChoice choice{node.name("group", ""), wantsAddresses(node)};
    Inventory inventory;
    try {
        const std::filesystem::path file = localPath(named, planFile);
        requireFile(file);
        inventory = loadInventory(file, choice);
    } catch (const BadInput& error) {
        node.fail("inventory", fmt::format("inventory: {}", error.what()));
    }
    if (inventory.nodes.empty()) {
        const std::string_view key = choice.group.empty() ? "inventory" : "group";
        node.fail(key, fmt::format("{}: {} has no hosts. Check whether they are commented out; `feedgauge nodes` shows "
                                   "what is read.",
                                   key, quote(choice.group.empty() ? named : choice.group)));
    }
    return std::move(inventory.nodes);
}

} // namespace fg

#pragma once

#include "core/plan/plan.h"

namespace fg {

/// Which of an inventory's hosts are wanted, and by what name.
struct InventoryChoice {
    /// A group, a partition, a switch or a rack. Empty for all hosts.
    std::string group;
    /// Where the file has an address beside a name, take the address.
    bool addresses = false;
};

/// The nodes that another tool's file names.
struct Inventory {
    /// "Ansible INI".
    std::string format;
    /// Each once, in the order in which the file first names them. There may be none. Login and management
    /// nodes have the role Client, so that they run nothing unasked.
    std::vector<Node> nodes;
    std::vector<std::string> groups;
    /// What was left out or had to be settled, as sentences.
    std::vector<std::string> notes;
    /// The one of the notes that says why some of the wanted nodes may be missing. Empty when none can be.
    std::string gap;
};

/// The content tells the format, and nothing in it is run. Both throw BadInput, with "FILE:LINE: " before the cause.
Inventory loadInventory(const std::filesystem::path& file, const InventoryChoice& choice = {});
/// `file` is for messages, and for finding the files that go with a slurm.conf.
Inventory parseInventory(std::string_view bytes, const std::filesystem::path& file, const InventoryChoice& choice = {});

} // namespace fg

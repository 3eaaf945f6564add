#include "core/plan/inventory/inventory.h"

#include "core/plan/inventory/formats.h"

namespace fg {
namespace {

using namespace inventory;

struct Format {
    std::string_view name;
    bool (*looksLike)(const Text&);
    void (*read)(const Text&, Roster&);
};

// The first that fits is taken, so those with the surest signs come first.
constexpr auto formats = std::to_array<Format>({
    {"slurm.conf", looksLikeSlurmConf, readSlurmConf},
    {"topology.conf", looksLikeTopology, readTopology},
    {"Ansible YAML", looksLikeAnsibleYaml, readAnsibleYaml},
    {"Ansible INI", looksLikeAnsibleIni, readAnsibleIni},
    {"ssh config", looksLikeSshConfig, readSshConfig},
    {"CSV", looksLikeCsv, readCsv},
    {"MPI host file", looksLikeMpiHosts, readMpiHosts},
    {"plain list", [](const Text&) { return true; }, readPlainList},
});

} // namespace

Inventory parseInventory(std::string_view bytes, const std::filesystem::path& file, const InventoryChoice& choice)
{
    const Text text(bytes, file);
    if (trim(text.whole()).empty()) {
        text.fail(0, "the file is empty. Write a host on each line, or name another file.");
    }
    if (text.whole().starts_with("#!/")) {
        text.fail(1, "this is a program, and feedgauge runs none for an inventory. Save its hosts with "
                     "`ansible-inventory -i PROGRAM --list --yaml`, and name that file.");
    }
    const Format& format = *std::ranges::find_if(formats, [&](const Format& each) { return each.looksLike(text); });
    Inventory found;
    text.at(0, [&] {
        Roster roster;
        format.read(text, roster);
        found = roster.choose(choice);
    });
    found.format = format.name;
    return found;
}

Inventory loadInventory(const std::filesystem::path& file, const InventoryChoice& choice)
{
    return parseInventory(readInventoryFile(file), file, choice);
}

} // namespace fg

#include "core/plan/inventory/names.h"

#include "core/plan/inventory/lines.h"

namespace fg::inventory {
namespace {

/// Whether a run of letters in `name` is one of `words`, or its plural.
bool hasWord(std::string_view name, std::initializer_list<std::string_view> words)
{
    std::string letters = lowerCase(name);
    std::ranges::replace_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    return std::ranges::any_of(split(letters, ' '), [&](std::string_view word) {
        return isOneOf(word, words) || (word.ends_with('s') && isOneOf(word.substr(0, word.size() - 1), words));
    });
}

} // namespace

bool namesRack(std::string_view name)
{
    return lowerCase(name).starts_with("rack") && name.find_first_of("0123456789_-.") == 4;
}

bool namesService(std::string_view name)
{
    return hasWord(name, {"login", "loginnode", "frontend", "head", "headnode", "master", "controller", "control",
                          "management", "manager", "mgmt", "mgt", "admin", "administration", "bastion", "jump",
                          "jumphost", "localhost"});
}

bool namesWorkers(std::string_view name)
{
    const std::string lower = replaceAll(lowerCase(name), "-", "_");
    return lower.starts_with("gpu") || lower.starts_with("compute") || isOneOf(lower, {"slurm_node", "kube_node"}) ||
           hasWord(name, {"gpu", "compute", "worker", "dgx"});
}

std::optional<Role> statedRole(std::string_view role)
{
    if (hasWord(role, {"client"})) {
        return Role::Gpu;
    }
    if (const std::string lower = lowerCase(role);
        lower.starts_with("storage") || isOneOf(lower, {"nas", "nfs", "oss", "mds", "osd"})) {
        return Role::Storage;
    }
    if (namesService(role)) {
        return Role::Client;
    }
    return namesWorkers(role) ? std::optional(Role::Gpu) : std::nullopt;
}

} // namespace fg::inventory

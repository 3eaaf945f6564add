#include "agents/probes/topology.h"

#include "agents/probes/block_device.h"
#include "agents/probes/storage_stack.h"
#include "agents/probes/system_file.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/settings/notations.h"

#include <fmt/core.h>

namespace fg {
namespace {

using Adapters = std::vector<Adapter>;

std::vector<unsigned> readList(const std::string& path)
{
    try {
        return parseCpuList(readSystemFile(path));
    } catch (const BadInput&) {
        return {};
    }
}

void add(Adapters& adapters, const Adapter& adapter)
{
    if (std::ranges::find(adapters, adapter) == adapters.end()) {
        adapters.push_back(adapter);
    }
}

/// A device's folder lies within that of the PCI function that it belongs to.
void addHardware(const Topology& topology, const std::string& folder, Adapters& adapters)
{
    Adapter adapter{.name = lastNameOf(folder), .folder = folder};
    for (std::string at = folder; at.size() > topology.root.size() && !adapter.numaNode; at = parentOf(at)) {
        adapter.numaNode = readSystemNumber(at + "/numa_node");
    }
    add(adapters, adapter);
}

void addInterface(const Topology& topology, const std::string& name, Adapters& adapters)
{
    constexpr std::string_view lower = "lower_";
    const std::string folder = resolvePath(fmt::format("{}/sys/class/net/{}", topology.root, name));
    std::vector<std::string> below = listSystemFolder(folder);
    std::erase_if(below, [&](const std::string& entry) { return !entry.starts_with(lower); });
    for (const std::string& entry : below) {
        addInterface(topology, entry.substr(lower.size()), adapters);
    }
    if (folder.empty()) {
        add(adapters, {name});
    } else if (below.empty()) {
        addHardware(topology, folder, adapters);
    }
}

void addRoute(const Topology& topology, const std::string& address, const std::string& source, Adapters& adapters)
{
    if (const std::string interface = topology.route(address, source); !interface.empty()) {
        addInterface(topology, interface, adapters);
    } else {
        add(adapters, {"the way to " + address});
    }
}

void addController(const Topology& topology, const std::string& folder, Adapters& adapters)
{
    const std::string transport = readSystemValue(folder + "/transport");
    const std::string address = readSystemValue(folder + "/address");
    if (transport != "tcp" && transport != "rdma") {
        addHardware(topology, folder, adapters);
    } else if (const std::string interface = optionIn(address, "host_iface"); !interface.empty()) {
        addInterface(topology, interface, adapters);
    } else {
        addRoute(topology, optionIn(address, "traddr"), optionIn(address, "host_traddr"), adapters);
    }
}

void addDevice(const Topology& topology, const std::string& folder, Adapters& adapters)
{
    const std::string disk = diskFolderOf(folder);
    const std::vector<std::string> members = listSystemFolder(disk + "/slaves");
    const std::vector<std::string> controllers = nvmeControllersOf(topology.root, disk);
    for (const std::string& member : members) {
        addDevice(topology, resolvePath(fmt::format("{}/slaves/{}", disk, member)), adapters);
    }
    for (const std::string& controller : controllers) {
        addController(topology, controller, adapters);
    }
    if (members.empty() && controllers.empty()) {
        addHardware(topology, disk, adapters);
    }
}

} // namespace

std::vector<std::string> serversOf(const Mount& mount)
{
    std::vector<std::string> servers;
    if (mount.type == "lustre") {
        // "10.0.0.1@o2ib,10.1.0.1@tcp:10.0.0.2@o2ib:/name"
        const std::string identifiers = replaceAll(mount.source, ":", ",");
        for (const std::string_view identifier : split(identifiers, ',')) {
            if (const std::size_t at = identifier.find('@'); at != std::string_view::npos) {
                servers.emplace_back(identifier.substr(0, at));
            }
        }
    } else if (std::string address = optionIn(mount.options, "addr"); !address.empty()) {
        servers.push_back(std::move(address));
    }
    return servers;
}

std::vector<Adapter> Topology::adaptersOf(const Mount& mount) const
{
    Adapters adapters;
    for (const std::string& server : serversOf(mount)) {
        addRoute(*this, server, "", adapters);
    }
    const std::string device = resolvePath(fmt::format("{}/sys/dev/block/{}", root, mount.device));
    if (!mount.device.empty() && !device.empty()) {
        addDevice(*this, device, adapters);
    }
    return adapters;
}

std::vector<unsigned> Topology::numaNodes() const
{
    return readList(root + "/sys/devices/system/node/has_cpu");
}

std::vector<unsigned> Topology::cpusOf(unsigned numaNode) const
{
    return readList(fmt::format("{}/sys/devices/system/node/node{}/cpulist", root, numaNode));
}

} // namespace fg

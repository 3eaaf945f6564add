#include "agents/probes/path_survey.h"

#include "agents/probes/block_device.h"
#include "agents/probes/system_file.h"
#include "agents/probes/topology.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/record/path_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

using Names = std::vector<std::string>;
using Kind = Layer::Kind;

constexpr std::size_t mostListed = 24;

struct Sign {
    const char* part;
    const char* transport;
};

/// By a part of a disk's folder in sysfs, which lies within those of all that leads to it. The first that fits.
constexpr auto buses = std::to_array<Sign>({
    {"/session", "iSCSI"},
    {"/rport-", "FC"},
    {"/end_device-", "SAS"},
    {"/usb", "USB"},
    {"/ata", "SATA"},
    {"/virtio", "virtio"},
    {"/block/sd", "SCSI"},
    {"/block/xvd", "Xen"},
    {"/block/rbd", "Ceph RBD"},
    {"/block/nbd", "NBD"},
    {"/block/pmem", "persistent memory"},
    {"/block/ram", "memory"},
    {"/block/zram", "memory"},
});

/// By how a file system's type begins.
constexpr auto protocols = std::to_array<Sign>({
    {"tmpfs", "memory"},
    {"ramfs", "memory"},
    {"fuse", "FUSE"},
    {"virtiofs", "virtio"},
    {"9p", "9P"},
    {"ceph", "CephFS"},
    {"gpfs", "GPFS"},
    {"beegfs", "BeeGFS"},
    {"wekafs", "WekaFS"},
    {"panfs", "PanFS"},
});

void addOnce(Names& names, const std::string& name)
{
    if (!name.empty() && std::ranges::count(names, name) == 0) {
        names.push_back(name);
    }
}

std::string listOf(const Names& names)
{
    const std::string first = join(std::span(names).first(std::min(names.size(), mostListed)), ", ");
    return names.size() > mostListed ? fmt::format("{} and {} more", first, names.size() - mostListed) : first;
}

std::string upperCase(std::string text)
{
    for (char& letter : text) {
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    return text;
}

std::string nfsTransport(const Mount& mount)
{
    std::string text(trim("NFS " + optionIn(mount.options, "vers")));
    // "tcp6" and "rdma6" say only which addresses are used.
    if (const std::string protocol = optionIn(mount.options, "proto"); !protocol.empty()) {
        text += " over " + upperCase(replaceAll(protocol, "6", ""));
    }
    const std::string connections = optionIn(mount.options, "nconnect");
    return connections.empty() ? text : fmt::format("{}, nconnect={}", text, connections);
}

/// The networks by which its source, "10.0.0.1@o2ib,10.1.0.1@tcp:10.0.0.2@o2ib:/name", names the management server.
std::string lustreTransport(const Mount& mount)
{
    Names networks;
    for (const std::string_view part : split(mount.source, '@')) {
        if (part.data() != mount.source.data()) {
            addOnce(networks, std::string(part.substr(0, part.find_first_of(",:"))));
        }
    }
    return networks.empty() ? "" : "Lustre over " + join(networks, " or ");
}

std::string transportOfMount(const Mount& mount)
{
    if (mount.type == "nfs" || mount.type == "nfs4") {
        return nfsTransport(mount);
    }
    if (mount.type == "lustre") {
        return lustreTransport(mount);
    }
    if (mount.type == "cifs" || mount.type == "smb3") {
        const bool direct = (mount.options + ',').find(",rdma,") != std::string::npos;
        return fmt::format("{} over {}", trim("SMB " + optionIn(mount.options, "vers")), direct ? "RDMA" : "TCP");
    }
    const auto* known =
        std::ranges::find_if(protocols, [&](const Sign& it) { return mount.type.starts_with(it.part); });
    return known != protocols.end() ? known->transport : "";
}

std::string layersText(std::span<const Layer> layers)
{
    Names levels;
    for (int depth = 0;; ++depth) {
        Names names;
        for (const Layer& layer : layers) {
            if (layer.depth == depth) {
                addOnce(names, layer.detail.empty() ? layer.name : fmt::format("{} ({})", layer.name, layer.detail));
            }
        }
        if (names.empty()) {
            return join(levels, " > ");
        }
        levels.push_back(listOf(names));
    }
}

/// The server's own number for the file system, which is the same for every folder of it that it exports.
std::string nfsVolumeOf(const std::string& root, const Mount& mount)
{
    const std::string volumes = readSystemFile(root + "/proc/fs/nfsfs/volumes");
    for (const std::string_view line : split(volumes, '\n')) {
        std::vector<std::string_view> fields = split(line, ' ');
        std::erase(fields, "");
        if (fields.size() >= 5 && fields[3] == mount.device) {
            return std::string(fields[4]);
        }
    }
    return mount.source.substr(mount.source.find(":/") + 1);
}

/// What udev found on the device, so that a new file system on it is another one.
std::string uuidOn(const std::string& root, const std::string& device)
{
    const std::string links = root + "/dev/disk/by-uuid/";
    for (const std::string& uuid : listSystemFolder(links)) {
        if (lastNameOf(resolvePath(links + uuid)) == device) {
            return uuid;
        }
    }
    return "";
}

std::string remoteIdentity(const std::string& root, const Mount& mount, const std::string& boot)
{
    if (mount.type.starts_with("nfs")) {
        std::string server = optionIn(mount.options, "addr");
        // The node itself, or a tunnel, whose port says where it leads.
        if (server.starts_with("127.") || server == "::1") {
            server += boot + optionIn(mount.options, "port");
        }
        return fmt::format("nfs {} {}", server.empty() ? mount.source : server, nfsVolumeOf(root, mount));
    }
    const std::size_t name = mount.source.find(":/");
    if (mount.type == "lustre" && name != std::string::npos) {
        Names servers = serversOf(mount);
        std::ranges::sort(servers);
        // A folder may follow the file system's name.
        return fmt::format("lustre {} {}", join(servers, ","), split(mount.source.substr(name + 2), '/').at(0));
    }
    // Every BeeGFS has the source "beegfs_nodev", and its servers in that file.
    return fmt::format("{} {}", mount.type, mount.source + optionIn(mount.options, "cfgFile"));
}

std::string identityOf(const std::string& root, const Mount& mount, std::span<const Layer> layers)
{
    const std::string boot = readSystemValue(root + "/proc/sys/kernel/random/boot_id");
    const auto top = std::ranges::find_if(layers, [](const Layer& layer) { return !layer.folder.empty(); });
    if (top == layers.end()) {
        // The kernel gives a number that it made up to the next mount once this one is gone.
        return mount.isRemote() ? remoteIdentity(root, mount, boot)
                                : fmt::format("{} {} {} {}", boot, mount.device, mount.type, mount.source);
    }
    if (mount.type == bareDevice) {
        if (const BlockDevice device = describeBlockDevice(root, mount.device); !device.worldWideName.empty()) {
            return fmt::format("disk {} {}", device.worldWideName, device.start.count);
        }
    }
    std::string uuid = uuidOn(root, top->name);
    if (mount.isRemote() && !uuid.empty()) {
        return uuid;
    }
    // Machines that were made from one image have the same UUIDs. The sequence number tells a loop device's files
    // apart.
    return fmt::format("{} {} {} {} {}", boot, mount.device, mount.type, uuid,
                       readSystemValue(diskFolderOf(top->folder) + "/diskseq"));
}

} // namespace

Facts pathFacts(const std::string& root, const Mount& mount)
{
    const std::vector<Layer> layers = layersUnder(root, mount);
    if (layers.empty()) {
        return {};
    }
    Names transports;
    Names devices;
    Names models;
    Names serials;
    Names firmware;
    for (const Layer& layer : layers) {
        if (layer.kind == Kind::FileSystem) {
            addOnce(transports, transportOfMount(layer.mount));
        } else if (layer.kind == Kind::Drive) {
            const DriveLabel label = labelOfDrive(root, layer.folder);
            addOnce(transports, label.transport);
            addOnce(devices, layer.name);
            addOnce(models, label.model);
            addOnce(serials, label.serial);
            addOnce(firmware, label.firmware);
        }
    }
    Facts facts;
    const auto note = [&](const char* name, const std::string& value) {
        if (!value.empty()) {
            facts[name] = printable(value);
        }
    };
    note(fact::pathLayers, layersText(layers));
    note(fact::pathTransport, listOf(transports));
    note(fact::pathDevices, listOf(devices));
    note(fact::pathModels, listOf(models));
    note(fact::pathSerials, listOf(serials));
    note(fact::pathFirmware, listOf(firmware));
    note(fact::pathIdentity, hashText(identityOf(root, mount, layers)));
    return facts;
}

DriveLabel labelOfDrive(const std::string& root, const std::string& folder)
{
    DriveLabel label{.model = readSystemValue(folder + "/device/model"),
                     .serial = printedSerialOf(folder),
                     .firmware = readSystemValue(folder + "/device/firmware_rev")};
    if (const std::string revision = readSystemValue(folder + "/device/rev"); !revision.empty()) {
        // SCSI has a field for the vendor, in which every SATA drive says "ATA".
        const std::string vendor = readSystemValue(folder + "/device/vendor");
        label.model = vendor.empty() || vendor == "ATA" ? label.model : fmt::format("{} {}", vendor, label.model);
        label.firmware = revision;
    }
    Names transports;
    for (const std::string& controller : nvmeControllersOf(root, folder)) {
        addOnce(transports, transportOfController(controller));
    }
    const auto* bus = std::ranges::find_if(
        buses, [&](const Sign& sign) { return folder.find(sign.part, root.size()) != std::string::npos; });
    label.transport = transports.empty() && bus != buses.end() ? bus->transport : listOf(transports);
    return label;
}

std::string transportOfController(const std::string& folder)
{
    const std::string transport = readSystemValue(folder + "/transport");
    if (transport == "pcie") {
        return "PCIe";
    }
    return transport.empty() ? "" : "NVMe/" + (transport == "loop" ? transport : upperCase(transport));
}

FactList& FactList::add(std::string_view name, std::string_view value)
{
    if (!value.empty()) {
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, printable(value, 400));
    }
    return *this;
}

FactList& FactList::read(std::string_view name, const std::string& folder, const char* file)
{
    return add(name, readSystemValue(fmt::format("{}/{}", folder, file)));
}

} // namespace fg

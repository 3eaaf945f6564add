#include "agents/probes/block_device.h"

#include "agents/probes/storage_stack.h"
#include "agents/probes/system_file.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

/// The unit of a device's start and size in sysfs, whatever its own block size.
constexpr std::uint64_t sysfsSector = 512;

struct Source {
    /// Below the disk's folder.
    const char* file;
    /// Whether two disks anywhere with the same value are one disk.
    bool worldWide = false;
    /// Bytes before the text.
    std::size_t header = 0;
};

/// The best first: what is printed on a drive comes before what only software shows.
constexpr std::array sources{
    Source{"device/serial"},             // an NVMe controller or subsystem
    Source{"serial"},                    // virtio
    Source{"device/vpd_pg80", false, 4}, // SCSI and SATA
    Source{"wwid", true},                // an NVMe namespace, as the next two
    Source{"nguid", true},
    Source{"uuid", true},
    Source{"device/wwid", true}, // SCSI and SATA
    Source{"dm/uuid", true},
    Source{"md/uuid", true},
    Source{"loop/backing_file"},
};

std::string valueOf(const std::string& disk, const Source& source)
{
    std::string text = readSystemFile(fmt::format("{}/{}", disk, source.file));
    text.erase(0, source.header);
    std::erase(text, '\0');
    const std::string_view value = trim(text);
    return value.find_first_not_of("0-") == std::string_view::npos ? "" : std::string(value);
}

std::string transportOf(const std::string& root, const std::string& disk)
{
    if (const std::vector<std::string> controllers = nvmeControllersOf(root, disk); !controllers.empty()) {
        return "nvme-" + readSystemValue(controllers.front() + "/transport");
    }
    const std::string name = lastNameOf(disk);
    for (const auto& [prefix, transport] :
         {std::pair{"nvme", "nvme"}, {"sd", "scsi"}, {"vd", "virtio"}, {"loop", "loop"}, {"dm-", "dm"}, {"md", "md"}}) {
        if (name.starts_with(prefix)) {
            return transport;
        }
    }
    return "other";
}

/// Another disk of this node with the same value: a second namespace of the drive, or a second path to the disk.
std::string twinOf(const std::string& root, const std::string& disk, const Source& source, const std::string& value)
{
    for (const std::string& name : listSystemFolder(root + "/sys/block")) {
        const std::string other = fmt::format("{}/sys/block/{}", root, name);
        // The paths of a multipath namespace are hidden disks, which nothing can open.
        if (name != lastNameOf(disk) && readSystemValue(other + "/hidden") != "1" && valueOf(other, source) == value) {
            return name;
        }
    }
    return "";
}

void findSerials(const std::string& root, BlockDevice& device)
{
    const bool overFabrics = device.transport.starts_with("nvme") && device.transport != "nvme-pcie";
    for (const Source& source : sources) {
        Serial serial{valueOf(device.diskFolder, source)};
        if (serial.text.empty()) {
            continue;
        }
        if (overFabrics && !source.worldWide) {
            serial.ambiguity = "over fabrics all the namespaces of a subsystem have it";
        } else if (const std::string twin = twinOf(root, device.diskFolder, source, serial.text); !twin.empty()) {
            serial.ambiguity = twin + " has it too";
        }
        // For a namespace without one, the kernel makes up "nvme.VENDOR-SERIAL-MODEL-N", which the local drives of a
        // cloud's machines all share.
        if (source.worldWide && device.worldWideName.empty() && (overFabrics || !serial.text.starts_with("nvme."))) {
            device.worldWideName = serial.text;
        }
        device.serials.push_back(serial);
        if (std::string_view(source.file) == "nguid") {
            // As nvme-cli prints it.
            device.serials.push_back({replaceAll(serial.text, "-", ""), serial.ambiguity});
        }
    }
}

} // namespace

std::string diskFolderOf(const std::string& folder)
{
    return readSystemNumber(folder + "/partition") ? parentOf(folder) : folder;
}

std::string printedSerialOf(const std::string& diskFolder)
{
    std::string serial;
    for (const auto* source = sources.begin(); serial.empty() && !source->worldWide; ++source) {
        serial = valueOf(diskFolder, *source);
    }
    return serial;
}

std::vector<std::string> nvmeControllersOf(const std::string& root, const std::string& diskFolder)
{
    const std::string name = lastNameOf(diskFolder);
    if (!name.starts_with("nvme")) {
        return {};
    }
    if (!readSystemValue(diskFolder + "/device/transport").empty()) {
        return {resolvePath(diskFolder + "/device")};
    }
    // Each path lies in its controller's folder.
    std::vector<std::string> controllers;
    for (const std::string& path : listSystemFolder(root + "/sys/block")) {
        if (isNvmePathOf(path, name)) {
            controllers.push_back(parentOf(resolvePath(fmt::format("{}/sys/block/{}", root, path))));
        }
    }
    return controllers;
}

BlockDevice describeBlockDevice(const std::string& root, const std::string& number)
{
    const std::string folder = resolvePath(fmt::format("{}/sys/dev/block/{}", root, number));
    if (folder.empty()) {
        return {};
    }
    const std::string disk = diskFolderOf(folder);
    BlockDevice device{.name = lastNameOf(folder),
                       .folder = folder,
                       .diskFolder = disk,
                       .model = readSystemValue(disk + "/device/model"),
                       .transport = transportOf(root, disk),
                       .start = Bytes{readSystemNumber(folder + "/start").value_or(0) * sysfsSector},
                       .size = Bytes{readSystemNumber(folder + "/size").value_or(0) * sysfsSector},
                       .logicalBlock = Bytes{readSystemNumber(disk + "/queue/logical_block_size").value_or(512)},
                       .writeProtected = readSystemValue(folder + "/ro") == "1"};
    findSerials(root, device);
    if (folder != disk) {
        std::vector<Serial> own = device.serials;
        for (Serial& serial : own) {
            serial.text += "-part" + readSystemValue(folder + "/partition");
        }
        device.serials.insert(device.serials.begin(), own.begin(), own.end());
    }
    return device;
}

Serial BlockDevice::bestSerial() const
{
    const auto best = std::ranges::find(serials, "", &Serial::ambiguity);
    if (best != serials.end()) {
        return *best;
    }
    return serials.empty() ? Serial{} : serials.front();
}

bool BlockDevice::isNamedIn(std::span<const std::string> disposable) const
{
    const Serial* doubtful = nullptr;
    for (const Serial& serial : serials) {
        if (std::ranges::find(disposable, serial.text) == disposable.end()) {
            continue;
        }
        if (serial.ambiguity.empty()) {
            return true;
        }
        doubtful = &serial;
    }
    if (doubtful != nullptr) {
        throw Error(fmt::format("cannot take {} as disposable: {} does not name it alone, as {}. {}", name,
                                quote(doubtful->text), doubtful->ambiguity, howToDispose()));
    }
    return false;
}

std::string BlockDevice::howToDispose() const
{
    const Serial best = bestSerial();
    if (best.text.empty()) {
        return "It has no serial by which a plan could allow writes, so use a directory on it instead.";
    }
    if (!best.ambiguity.empty()) {
        return "Nothing tells it from another device of this node, which may be a second path to the same data. Remove "
               "the other, or use the multipath device above both.";
    }
    return fmt::format("If all its data may be destroyed, add this to the candidate: disposable = [\"{}\"]",
                       replaceAll(replaceAll(best.text, "\\", "\\\\"), "\"", "\\\""));
}

} // namespace fg

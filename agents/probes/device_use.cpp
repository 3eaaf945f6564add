#include "agents/probes/device_use.h"

#include "agents/probes/mounts.h"
#include "agents/probes/system_file.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

// Each says what the device with this folder in sysfs is used for, or nothing.

bool isPathOf(const std::string& root, std::string_view path, const std::string& folder)
{
    // Only within /dev, as a look at any other path could wait for a server.
    return path.starts_with("/dev/") && lastNameOf(resolvePath(root + std::string(path))) == lastNameOf(folder);
}

std::string asMount(const std::string& root, const std::string& folder)
{
    const std::string number = readSystemValue(folder + "/dev");
    for (const Mount& mount : parseMountInfo(readSystemFile(root + "/proc/self/mountinfo"))) {
        // Btrfs gives a number of its own.
        if (mount.device == number || isPathOf(root, mount.source, folder)) {
            return "mounted at " + mount.point;
        }
    }
    return "";
}

std::string asSwap(const std::string& root, const std::string& folder)
{
    const std::string swaps = readSystemFile(root + "/proc/swaps");
    for (const std::string_view line : split(swaps, '\n')) {
        if (isPathOf(root, line.substr(0, line.find_first_of(" \t")), folder)) {
            return "swap space";
        }
    }
    return "";
}

std::string asMember(const std::string& /*root*/, const std::string& folder)
{
    const std::vector<std::string> holders = listSystemFolder(folder + "/holders");
    return holders.empty() ? "" : "held by " + join(holders, " and ");
}

// The last two take no claim on the device, so O_EXCL would succeed.

std::string asLoopBacking(const std::string& root, const std::string& folder)
{
    for (const std::string& name : listSystemFolder(root + "/sys/block")) {
        if (isPathOf(root, readSystemValue(fmt::format("{}/sys/block/{}/loop/backing_file", root, name)), folder)) {
            return "held by " + name;
        }
    }
    return "";
}

std::string asExport(const std::string& root, const std::string& folder)
{
    const std::string subsystems = root + "/sys/kernel/config/nvmet/subsystems";
    for (const std::string& subsystem : listSystemFolder(subsystems)) {
        const std::string spaces = fmt::format("{}/{}/namespaces", subsystems, subsystem);
        for (const std::string& number : listSystemFolder(spaces)) {
            const std::string space = fmt::format("{}/{}", spaces, number);
            if (readSystemValue(space + "/enable") == "1" &&
                isPathOf(root, readSystemValue(space + "/device_path"), folder)) {
                return "exported as " + subsystem;
            }
        }
    }
    return "";
}

/// A loop device takes no claim on what lies under it either, so no guard would reach that.
std::string asSecondPath(const std::string& root, const std::string& folder)
{
    const std::string backing = readSystemValue(folder + "/loop/backing_file");
    const bool isDevice = backing.starts_with("/dev/") &&
                          !readSystemValue(fmt::format("{}/sys/class/block/{}/dev", root, lastNameOf(backing))).empty();
    return isDevice ? "a second path to " + backing : "";
}

constexpr std::array uses{asMount, asSwap, asMember, asLoopBacking, asExport, asSecondPath};

/// The folders of the devices that have blocks in common with this one, its own first.
std::vector<std::string> overlapping(const BlockDevice& device)
{
    if (device.folder != device.diskFolder) {
        return {device.folder, device.diskFolder};
    }
    std::vector<std::string> folders{device.folder};
    for (const std::string& name : listSystemFolder(device.folder)) {
        if (name.starts_with(device.name)) {
            folders.push_back(fmt::format("{}/{}", device.folder, name));
        }
    }
    return folders;
}

} // namespace

std::string useOf(const std::string& root, const BlockDevice& device)
{
    for (const std::string& folder : overlapping(device)) {
        for (const auto find : uses) {
            if (const std::string use = find(root, folder); !use.empty()) {
                return fmt::format("{} is {}", lastNameOf(folder), use);
            }
        }
    }
    return "";
}

} // namespace fg

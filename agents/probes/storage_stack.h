#pragma once

#include "agents/probes/mounts.h"

#include <span>

// What a file system or a block device stands on. `root` stands before /sys, /proc and /dev.
namespace fg {

struct Layer {
    enum class Kind : std::uint8_t { FileSystem, Partition, Volume, Multipath, Loop, Drive };

    Kind kind = Kind::Drive;
    /// The kernel's name of a device, or a file system's type.
    std::string name;
    /// "LVM", "raid5", "2 paths". Empty where the name says it all.
    std::string detail;
    /// A device's, in sysfs.
    std::string folder;
    /// A file system's.
    Mount mount;
    /// 0 at the top.
    int depth = 0;
    /// Every byte that passes the top passes exactly one such layer: a drive, the multipath device above its paths, or
    /// a loop device, below which lies a cache.
    bool isCounted = false;
};

/// The type that a Mount has when it stands for a bare device.
inline constexpr const char* bareDevice = "block device";

/// Each layer comes before those below it.
std::vector<Layer> layersUnder(const std::string& root, const Mount& mount);
/// The same from a device's folder in sysfs.
std::vector<Layer> layersOfDevice(const std::string& root, const std::string& folder);

/// Of a folder or a block device. Its type is empty when that cannot be told.
Mount mountOfPath(const std::string& root, const std::string& path);
/// The mount that holds a path without links, by its name alone, as a server that has gone would hold up any look at
/// it. Null when there is none.
const Mount* mountHolding(std::span<const Mount> mounts, const std::string& path);

/// The folders in sysfs of a mount's own devices: several for btrfs, and none for what is on no block device.
std::vector<std::string> devicesOf(const std::string& root, const Mount& mount);

/// Where the links in a folder lead.
std::vector<std::string> resolveLinksIn(const std::string& folder);

/// The folders of the namespaces or paths in an NVMe controller's.
std::vector<std::string> namespacesOf(const std::string& folder);
/// Whether `path` is a hidden path of a multipath namespace, as nvme1c3n2 is of nvme1n2.
bool isNvmePathOf(std::string_view path, std::string_view space);

/// From "key=value,key=value". Empty when there is no such key.
std::string optionIn(std::string_view options, std::string_view key);

} // namespace fg

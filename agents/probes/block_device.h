#pragma once

#include "core/measure/quantity.h"

#include <span>
#include <string>
#include <vector>

namespace fg {

/// Something by which a plan can name a device: a serial number, a world-wide name, a loop device's file.
struct Serial {
    std::string text;
    /// Why it may stand for another device too. Empty when it cannot.
    std::string ambiguity;
};

/// A disk or a partition, as sysfs describes it.
struct BlockDevice {
    /// "nvme0n1p2".
    std::string name;
    /// Its own folder in sysfs, and that of the whole disk.
    std::string folder;
    std::string diskFolder;
    std::string model;
    /// "nvme-pcie", "nvme-tcp", "scsi", "virtio", "loop", ...
    std::string transport;
    /// Where a partition begins on its disk.
    Bytes start;
    Bytes size;
    Bytes logicalBlock;
    bool writeProtected = false;
    /// The best first. A partition has its disk's with "-partN" added, and then its disk's.
    std::vector<Serial> serials;
    /// Equal on every node that reaches the same disk. Empty when the disk has no such name.
    std::string worldWideName;

    /// The best of `serials` that is not ambiguous, or else the first. Empty when there is none.
    [[nodiscard]] Serial bestSerial() const;
    /// Throws Error when `disposable` names the device only by a serial that is ambiguous.
    [[nodiscard]] bool isNamedIn(std::span<const std::string> disposable) const;
    /// How to allow writes to it, as a sentence.
    [[nodiscard]] std::string howToDispose() const;
};

/// `root` stands before /sys, and `number` is "major:minor". The name is empty when sysfs has no such device.
BlockDevice describeBlockDevice(const std::string& root, const std::string& number);

/// The folder in sysfs of the disk that a device's folder belongs to: its own, unless it is a partition.
std::string diskFolderOf(const std::string& folder);
/// The serial number that a disk has from its maker. Empty when it shows none.
std::string printedSerialOf(const std::string& diskFolder);
/// The folders of the controllers that lead to an NVMe namespace: several with native multipath, none for other disks.
std::vector<std::string> nvmeControllersOf(const std::string& root, const std::string& diskFolder);

} // namespace fg

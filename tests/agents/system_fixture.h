#pragma once

#include "tests/lab/files.h"

#include <map>
#include <vector>

namespace fg::test {

/// A made-up /sys, /proc and /dev, laid out as Linux does.
class SystemFixture {
public:
    using Files = std::map<std::string, std::string>;

    [[nodiscard]] std::string root() const { return std::filesystem::canonical(folder_.path()); }

    /// `place` is below /sys/devices, here and in the others.
    void add(const std::string& place, const Files& files) const
    {
        std::filesystem::create_directories(root() + "/sys/devices/" + place);
        for (const auto& [name, text] : files) {
            lab::writeFile(std::filesystem::path(root()) / "sys/devices" / place / name, text + '\n');
        }
    }

    /// `from` is below /sys.
    void link(const std::string& from, const std::string& place) const
    {
        const std::filesystem::path path = root() + "/sys/" + from;
        std::filesystem::create_directories(path.parent_path());
        std::filesystem::create_directory_symlink(root() + "/sys/devices/" + place, path);
    }

    /// `owner` is what its `device` link leads to.
    void addDisk(const std::string& place, const std::string& number, const std::string& owner,
                 const Files& files) const
    {
        addBlock(place, number, files);
        link("block/" + nameOf(place), place);
        if (!owner.empty()) {
            link("devices/" + place + "/device", owner);
        }
    }

    void addBlock(const std::string& place, const std::string& number, const Files& files) const
    {
        add(place, files);
        add(place, {{"dev", number}});
        link("dev/block/" + number, place);
        lab::writeFile(root() + "/dev/" + nameOf(place), "");
    }

    void addInterface(const std::string& place) const
    {
        add(place, {});
        link("class/net/" + nameOf(place), place);
    }

    /// A drive in the PCI slot `slot`, with its first namespace as 259:`minor`. Gives the namespace's place.
    std::string addNvmeDrive(const std::string& slot, int index, int minor, const Files& files = {}) const
    {
        const std::string name = "nvme" + std::to_string(index);
        const std::string controller = slot + "/nvme/" + name;
        add(controller,
            {{"transport", "pcie"}, {"serial", "DRIVE" + std::to_string(index) + "    "}, {"model", "Fast 9  "}});
        addDisk(controller + '/' + name + "n1", "259:" + std::to_string(minor), controller, files);
        return controller + '/' + name + "n1";
    }

    /// nvme7n1, as 259:70, with native multipath and no path yet.
    void addMultipathHead(const Files& files) const
    {
        add("virtual/nvme-subsystem/nvme-subsys7", {{"serial", "ARRAY"}, {"model", "Big Box"}});
        addDisk("virtual/nvme-subsystem/nvme-subsys7/nvme7n1", "259:70", "virtual/nvme-subsystem/nvme-subsys7", files);
    }

    /// A path to nvme7n1 through the controller at `place`, which ends in its number.
    void addPath(const std::string& place, const Files& controller, Files files = {}) const
    {
        const std::string path = place + "/nvme7c" + place.back() + "n1";
        files["hidden"] = "1";
        add(place, controller);
        add(path, files);
        link("block/" + nameOf(path), path);
        link("devices/" + path + "/device", place);
    }

    void addScsi(const std::string& name, const std::string& number, const std::string& wwid) const
    {
        add("scsi/" + name, {{"wwid", wwid}});
        addDisk("scsi/" + name + "/block/" + name, number, "scsi/" + name, {});
    }

    /// `below` are places, as for `add`.
    void addStacked(const std::string& name, const std::string& number, const Files& files,
                    const std::vector<std::string>& below) const
    {
        addDisk("virtual/block/" + name, number, "", files);
        for (const std::string& place : below) {
            link("devices/virtual/block/" + name + "/slaves/" + nameOf(place), place);
            link(("devices/" + place + "/holders/").append(name), "virtual/block/" + name);
        }
    }

    /// `path` begins with a slash.
    void write(const std::string& path, const std::string& text) const { lab::writeFile(root() + path, text); }

    /// Makes the folder /mnt, and the only mount besides the root's. `rest` is "TYPE SOURCE OPTIONS".
    void mount(const std::string& number, const std::string& rest) const
    {
        write("/mnt/file", "");
        write("/proc/self/mountinfo", "1 0 0:20 / / rw - tmpfs none rw\n2 1 " + number + " / /mnt rw - " + rest + '\n');
    }

private:
    static std::string nameOf(const std::string& place) { return std::filesystem::path(place).filename(); }

    lab::TempDir folder_;
};

} // namespace fg::test

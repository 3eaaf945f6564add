#include "agents/probes/volumes.h"

#include "agents/probes/block_device.h"
#include "agents/probes/storage_stack.h"
#include "agents/probes/system_file.h"
#include "core/measure/text.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

using Names = std::vector<std::string>;

constexpr int deepest = 8;
constexpr std::size_t mostMounts = 1000;

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts)
{
    return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

bool toleratesOtherMounts(const Mount& mount)
{
    // The last three are never written.
    constexpr auto types = std::to_array<std::string_view>(
        {"gfs2", "ocfs2", "gpfs", "cvfs", "vxfs", "acfs", "lustre", "squashfs", "erofs", "iso9660"});
    const bool locksLocally = mount.options.find("lock_nolock") != std::string::npos ||
                              (mount.type == "ocfs2" && mount.options.find("heartbeat=none") != std::string::npos &&
                               mount.options.find("cluster_stack=") == std::string::npos);
    return std::ranges::find(types, mount.type) != types.end() && !locksLocally;
}

/// A cloud's volumes have their random identifiers for serials. "QM00001" and "persistent-disk-0" are on every machine.
bool looksRandom(std::string_view serial)
{
    constexpr std::string_view digits = "0123456789abcdef";
    const auto isDigit = [&](char letter) { return digits.find(letter) != std::string_view::npos; };
    const auto occurs = [&](char digit) { return serial.find(digit) != std::string_view::npos; };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(serial, isDigit));
    return count >= 16 && 4 * count >= 3 * serial.size() && std::ranges::count_if(digits, occurs) >= 6;
}

/// Empty when it has none that another machine's disk could not have too.
std::string nameOfDisk(const std::string& root, const std::string& folder)
{
    if (const std::string name = lastNameOf(folder); name.starts_with("rbd")) {
        const std::string image = fmt::format("{}/sys/bus/rbd/devices/{}/", root, name.substr(3));
        const std::string id = readSystemValue(image + "image_id");
        return id.empty() ? ""
                          : fmt::format("rbd.{}.{}.{}", readSystemValue(image + "cluster_fsid"),
                                        readSystemValue(image + "pool_id"), id);
    }
    const BlockDevice disk = describeBlockDevice(root, readSystemValue(folder + "/dev"));
    const std::string& name = disk.worldWideName;
    // QEMU, tgt and scsi_debug count their disks from one on every machine.
    if (startsWithAny(name, {"eui.525400", "naa.60000000000000000e", "naa.333333"})) {
        return "";
    }
    // VMware and Hyper-V keep it in the disk's file, and so in any copy.
    if (startsWithAny(name, {"naa.6000c29", "naa.60022480"})) {
        return fmt::format("{}{}", fact::mayBeCopy, name);
    }
    // "t10." is followed by a model and a serial, and no better than they are.
    if (!name.empty() && !name.starts_with("t10.") &&
        (!name.starts_with("nvme.") || looksRandom(disk.serials[0].text))) {
        return name;
    }
    if (disk.serials.empty() || !looksRandom(disk.serials[0].text)) {
        return "";
    }
    const std::string space = readSystemValue(folder + "/nsid");
    return fmt::format("serial {}{}{}", disk.serials[0].text, space.empty() ? "" : "/n", space);
}

/// Which part of the devices below it a mapped device is. Empty for one that is all of them, such as a multipath.
std::string partOf(const std::string& folder)
{
    const std::string uuid = readSystemValue(folder + "/dm/uuid");
    if (uuid.starts_with("part")) {
        return '/' + uuid.substr(0, uuid.find('-'));
    }
    const std::string name = uuid.empty() ? readSystemValue(folder + "/dm/name") : uuid;
    return name.empty() || startsWithAny(uuid, {"mpath-", "CRYPT-"}) ? "" : '/' + name;
}

class Survey {
public:
    explicit Survey(const std::string& root)
        : root_(root),
          boot_(readSystemValue(root + "/proc/sys/kernel/random/boot_id")),
          mounts_(parseMountInfo(readSystemFile(root + "/proc/self/mountinfo")))
    {
    }

    [[nodiscard]] std::vector<VolumeMount> all() const
    {
        std::vector<VolumeMount> found;
        for (const Mount& mount : mounts_) {
            const std::string instance = fmt::format("{} {}", boot_, mount.device);
            const auto isListed = [&](const VolumeMount& other) {
                return other.instance == instance && other.source == mount.source;
            };
            if (toleratesOtherMounts(mount) || found.size() >= mostMounts || std::ranges::any_of(found, isListed)) {
                continue;
            }
            for (const std::string& name : namesOfAll(devicesOf(root_, mount), 0)) {
                found.push_back({name, instance, mount.type, mount.source, mount.point});
            }
        }
        return found;
    }

private:
    [[nodiscard]] std::string folderOf(const std::string& number) const
    {
        return resolvePath(fmt::format("{}/sys/dev/block/{}", root_, number));
    }

    [[nodiscard]] Names namesOfAll(const Names& folders, int depth) const
    {
        Names names;
        for (const std::string& folder : folders) {
            for (std::string& name : namesOf(folder, depth)) {
                if (std::ranges::count(names, name) == 0) {
                    names.push_back(std::move(name));
                }
            }
        }
        return names;
    }

    /// One for each disk below the device, with the way up from there. A clone has the way, and not the disk.
    [[nodiscard]] Names namesOf(const std::string& folder, int depth) const
    {
        if (folder.empty() || depth > deepest) {
            return {};
        }
        if (const auto partition = readSystemNumber(folder + "/partition")) {
            return extended(namesOf(parentOf(folder), depth + 1), fmt::format("/part{}", *partition));
        }
        if (const Names members = resolveLinksIn(folder + "/slaves"); !members.empty()) {
            return extended(namesOfAll(members, depth + 1), partOf(folder));
        }
        if (const std::string file = readSystemValue(folder + "/loop/backing_file"); !file.empty()) {
            const std::uint64_t offset = readSystemNumber(folder + "/loop/offset").value_or(0);
            return extended(namesOfFile(file, depth), offset == 0 ? "" : fmt::format("+{}", offset));
        }
        const std::string name = nameOfDisk(root_, folder);
        return name.empty() ? Names() : Names{name};
    }

    /// Of what a loop device stands on.
    [[nodiscard]] Names namesOfFile(const std::string& file, int depth) const
    {
        const Mount* holder = mountHolding(mounts_, file);
        if (holder != nullptr && holder->isRemote()) {
            return {fmt::format("file {}{}", holder->source, file.substr(holder->point.size()))};
        }
        struct stat status{};
        if (stat((root_ + file).c_str(), &status) != 0) {
            return {};
        }
        if (S_ISBLK(status.st_mode)) {
            return namesOf(folderOf(fmt::format("{}:{}", major(status.st_rdev), minor(status.st_rdev))), depth + 1);
        }
        return {fmt::format("file {} of boot {}", file, boot_)};
    }

    static Names extended(Names names, const std::string& part)
    {
        for (std::string& name : names) {
            name += part;
        }
        return names;
    }

    std::string root_;
    std::string boot_;
    std::vector<Mount> mounts_;
};

} // namespace

std::vector<VolumeMount> exclusiveMounts(const std::string& root)
{
    return Survey(root).all();
}

Facts volumeFacts(std::span<const VolumeMount> mounts)
{
    Facts facts;
    for (const auto& [volume, instance, type, source, point] : mounts) {
        facts.emplace(fmt::format("{}{}", fact::volumePrefix, facts.size()),
                      fmt::format("{}\n{}\n{}\n{}\n{}", replaceAll(volume, "\n", " "), instance, type, source, point));
    }
    return facts;
}

} // namespace fg

#include "agents/probes/storage_stack.h"

#include "agents/probes/block_device.h"
#include "agents/probes/system_file.h"
#include "core/measure/descriptor.h"
#include "core/measure/text.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>

namespace fg {
namespace {

using Kind = Layer::Kind;

/// Mounts can hold each other's loop files by name, and thin volumes reach one drive in many ways.
constexpr int deepest = 12;
constexpr std::size_t mostLayers = 1000;

std::vector<Mount> mountsUnder(const std::string& root)
{
    return parseMountInfo(readSystemFile(root + "/proc/self/mountinfo"));
}

/// What made a mapped device shows in how its UUID begins.
void nameVolume(Layer& layer)
{
    layer.kind = Kind::Volume;
    layer.detail = readSystemValue(layer.folder + "/md/level");
    const std::string uuid = readSystemValue(layer.folder + "/dm/uuid");
    if (uuid.starts_with("mpath-")) {
        layer.kind = Kind::Multipath;
        layer.detail = "multipath";
    } else if (uuid.starts_with("LVM-")) {
        layer.detail = "LVM";
    } else if (uuid.starts_with("CRYPT-")) {
        layer.detail = "encrypted";
    } else if (uuid.starts_with("part")) {
        layer.detail = "partition";
    }
}

class Descent {
public:
    explicit Descent(const std::string& root) : root_(root) {}

    void addMount(const Mount& mount, int depth, bool counted)
    {
        if (mount.type != bareDevice) {
            layers.push_back({.kind = Kind::FileSystem, .name = mount.type, .mount = mount, .depth = depth++});
        }
        for (const std::string& folder : devicesOf(root_, mount)) {
            addDevice(folder, depth, counted);
        }
    }

    /// `counted` says that a layer above is.
    void addDevice(const std::string& folder, int depth, bool counted)
    {
        if (folder.empty() || depth > deepest || layers.size() >= mostLayers ||
            std::ranges::count(layers, folder, &Layer::folder) > 0) {
            return;
        }
        Layer layer{.name = lastNameOf(folder), .folder = folder, .depth = depth};
        std::vector<std::string> below = resolveLinksIn(folder + "/slaves");
        const std::string file = readSystemValue(folder + "/loop/backing_file");
        if (const std::string disk = diskFolderOf(folder); disk != folder) {
            layer.kind = Kind::Partition;
            below = {disk};
        } else if (!below.empty()) {
            nameVolume(layer);
        } else if (!file.empty()) {
            layer.kind = Kind::Loop;
        } else if (const std::size_t paths = nvmeControllersOf(root_, folder).size(); paths > 1) {
            layer.detail = plural(paths, "path");
        }
        layer.isCounted = !counted && layer.kind != Kind::Partition && layer.kind != Kind::Volume;
        layers.push_back(layer);
        for (const std::string& member : below) {
            addDevice(member, depth + 1, counted || layer.isCounted);
        }
        if (layer.kind == Kind::Loop) {
            addFile(file, depth + 1);
        }
    }

    std::vector<Layer> layers;

private:
    void addFile(const std::string& file, int depth)
    {
        const std::vector<Mount> mounts = mountsUnder(root_);
        const Mount* holder = mountHolding(mounts, file);
        if (holder != nullptr && holder->point == "/dev") {
            addMount(mountOfPath(root_, file), depth, true);
        } else if (holder != nullptr) {
            addMount(*holder, depth, true);
        }
    }

    const std::string& root_;
};

} // namespace

std::vector<std::string> resolveLinksIn(const std::string& folder)
{
    std::vector<std::string> targets = listSystemFolder(folder);
    for (std::string& target : targets) {
        target = resolvePath(fmt::format("{}/{}", folder, target));
    }
    return targets;
}

std::vector<Layer> layersUnder(const std::string& root, const Mount& mount)
{
    Descent descent(root);
    if (!mount.type.empty()) {
        descent.addMount(mount, 0, false);
    }
    return std::move(descent.layers);
}

std::vector<Layer> layersOfDevice(const std::string& root, const std::string& folder)
{
    Descent descent(root);
    descent.addDevice(folder, 0, false);
    return std::move(descent.layers);
}

Mount mountOfPath(const std::string& root, const std::string& path)
{
    const std::string resolved = resolvePath(root + path);
    struct stat status{};
    const bool isThere = resolved.starts_with(root) && stat(resolved.c_str(), &status) == 0;
    if (!isThere && root.empty()) {
        return {};
    }
    const std::string name = isThere ? resolved.substr(root.size()) : path;
    if (S_ISBLK(status.st_mode)) {
        return {.device = fmt::format("{}:{}", major(status.st_rdev), minor(status.st_rdev)),
                .point = name,
                .type = bareDevice};
    }
    if (root.empty()) {
        // The kernel knows which of several mounts in one place is on top. O_DIRECTORY sets off an automount.
        return fileSystemUnder(Descriptor(open(resolved.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)).get()).mount;
    }
    // A recorded tree has no device nodes or mounts of its own, and need not have the folder.
    if (const std::string number = readSystemValue(fmt::format("{}/sys/block/{}/dev", root, lastNameOf(name)));
        name.starts_with("/dev/") && !number.empty()) {
        return {.device = number, .point = name, .type = bareDevice};
    }
    const std::vector<Mount> mounts = mountsUnder(root);
    const Mount* holder = mountHolding(mounts, name);
    return holder != nullptr ? *holder : Mount{};
}

const Mount* mountHolding(std::span<const Mount> mounts, const std::string& path)
{
    const Mount* holder = nullptr;
    for (const Mount& mount : mounts) {
        const bool holds = mount.point == "/" || (path + '/').starts_with(mount.point + '/');
        holder = holds && (holder == nullptr || mount.point.size() >= holder->point.size()) ? &mount : holder;
    }
    return holder;
}

std::vector<std::string> devicesOf(const std::string& root, const Mount& mount)
{
    if (mount.type != "btrfs") {
        const std::string folder = resolvePath(fmt::format("{}/sys/dev/block/{}", root, mount.device));
        return folder.empty() || mount.device.empty() ? std::vector<std::string>() : std::vector{folder};
    }
    // Its device number is made up, and its source is any one of its devices.
    const std::string source = lastNameOf(resolvePath(root + mount.source));
    for (const std::string& id : listSystemFolder(root + "/sys/fs/btrfs")) {
        const std::string members = fmt::format("{}/sys/fs/btrfs/{}/devices", root, id);
        if (std::ranges::count(listSystemFolder(members), source) > 0) {
            return resolveLinksIn(members);
        }
    }
    return {};
}

std::vector<std::string> namespacesOf(const std::string& folder)
{
    std::vector<std::string> folders;
    for (const std::string& name : listSystemFolder(folder)) {
        if (name.starts_with("nvme")) {
            folders.push_back(fmt::format("{}/{}", folder, name));
        }
    }
    return folders;
}

bool isNvmePathOf(std::string_view path, std::string_view space)
{
    const std::size_t cut = space.rfind('n');
    return space.starts_with("nvme") && path.size() > space.size() && path.starts_with(space.substr(0, cut)) &&
           path[cut] == 'c' && path.ends_with(space.substr(cut));
}

std::string optionIn(std::string_view options, std::string_view key)
{
    for (const std::string_view option : split(options, ',')) {
        if (option.starts_with(key) && option.substr(key.size()).starts_with('=')) {
            return std::string(option.substr(key.size() + 1));
        }
    }
    return "";
}

} // namespace fg

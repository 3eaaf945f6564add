#include "agents/data/folder.h"

#include "agents/data/effort.h"
#include "agents/data/storage_error.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <thread>

namespace fg {
namespace {

/// NFS and FUSE keep a deleted file under such a name until its last close has arrived, which can be after close().
bool isDeletedFile(std::string_view name)
{
    const auto isAfter = [&](std::string_view prefix) {
        return name.starts_with(prefix) && name.size() >= prefix.size() + 16 &&
               name.find_first_not_of("0123456789abcdef", prefix.size()) == std::string_view::npos;
    };
    return isAfter(".nfs") || isAfter(".fuse_hidden");
}

} // namespace

Folder Folder::ofCandidate(const std::string& path)
{
    Descriptor fd(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!fd && (errno == ENOENT || errno == ENOTDIR)) {
        const bool meantAsDevice = path.starts_with("/dev/") && !path.starts_with("/dev/shm/");
        throw Error(fmt::format("cannot use {}: it does not exist. {} or correct the candidate's path; feedgauge "
                                "never creates it.",
                                path, meantAsDevice ? "Connect the device" : "Mount the storage there"));
    }
    if (!fd) {
        throw storageError("open", path, errno);
    }
    return {std::move(fd), path};
}

std::string Folder::pathOf(std::string_view name) const
{
    return fmt::format("{}{}{}", path_, path_.ends_with('/') ? "" : "/", name);
}

Folder Folder::child(const std::string& name) const
{
    return {open(name.c_str(), O_RDONLY | O_DIRECTORY), pathOf(name)};
}

std::optional<Folder> Folder::tryChild(const std::string& name) const
{
    Descriptor fd = tryOpen(name.c_str(), O_RDONLY | O_DIRECTORY);
    return fd ? std::optional(Folder(std::move(fd), pathOf(name))) : std::nullopt;
}

std::optional<Folder> Folder::find(const std::string& name) const
{
    std::optional<Folder> found = tryChild(name);
    if (const int code = errno; !found && code != ENOENT) {
        throw storageError("open", pathOf(name), code);
    }
    return found;
}

std::optional<Folder> Folder::findAfresh(const std::string& name) const
{
    // NFS trusts what it has looked up in a folder until it sees that the folder has changed.
    struct statx about{};
    statx(fd(), "", AT_EMPTY_PATH | AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &about);
    return find(name);
}

Folder Folder::findOrMake(const std::string& name) const
{
    if (mkdirat(fd(), name.c_str(), 0700) != 0 && errno != EEXIST) {
        throw storageError("write in", path_, errno);
    }
    return child(name);
}

std::vector<std::string> Folder::list() const
{
    std::vector<std::string> names;
    forEach([&](const char* name, unsigned char /*type*/) { names.emplace_back(name); });
    return names;
}

void Folder::forEach(const std::function<void(const char* name, unsigned char type)>& visit) const
{
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(fdopendir(open(".", O_RDONLY | O_DIRECTORY).release()), closedir);
    while (listing) {
        errno = 0;
        const dirent* entry = readdir(listing.get());
        if (entry == nullptr) {
            break;
        }
        if (const std::string_view name = entry->d_name; name != "." && name != ".." && !isDeletedFile(name)) {
            visit(entry->d_name, entry->d_type);
        }
    }
    if (errno != 0) {
        throw storageError("list", path_, errno);
    }
}

Descriptor Folder::tryOpen(const char* name, int flags) const
{
    return Descriptor(openat(fd(), name, flags | O_NOFOLLOW | O_CLOEXEC, 0600));
}

Descriptor Folder::open(const char* name, int flags) const
{
    Descriptor file = tryOpen(name, flags);
    if (!file) {
        const int code = errno;
        throw storageError((flags & O_CREAT) != 0 ? "write" : "open", pathOf(name), code);
    }
    return file;
}

Descriptor Folder::openBelow(std::string_view path, int flags) const
{
    const std::size_t slash = path.find('/');
    const std::string first(path.substr(0, slash));
    return slash == std::string_view::npos ? open(first.c_str(), flags)
                                           : child(first).openBelow(path.substr(slash + 1), flags);
}

bool Folder::tryRemoveEmpty(const std::string& name) const
{
    const Duration deadline = monotonicNow() + 500ms;
    while (unlinkat(fd(), name.c_str(), AT_REMOVEDIR) != 0) {
        // SFTP has no word for ENOTEMPTY, and sshfs may say EPERM.
        if ((errno != ENOTEMPTY && errno != EPERM) || monotonicNow() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(10ms);
    }
    return true;
}

void Folder::removeAllIn(Effort& effort, bool mayUseThreads) const
{
    constexpr std::size_t mostAtOnce = 2000;
    constexpr std::size_t worthThreads = 32;
    std::vector<std::string> names;
    const auto removeThese = [&] {
        if (mayUseThreads && names.size() >= worthThreads) {
            inParallel(names.size(), [&](std::uint64_t item, char* /*buffer*/) { remove(names[item], effort, false); });
        } else {
            std::ranges::for_each(names, [&](const std::string& name) { remove(name, effort, mayUseThreads); });
        }
        names.clear();
    };
    // Some file systems skip names when others are removed in the middle of a listing.
    for (bool disturbed = true; std::exchange(disturbed, false);) {
        forEach([&](const char* name, unsigned char /*type*/) {
            names.emplace_back(name);
            if (names.size() == mostAtOnce) {
                removeThese();
                disturbed = true;
            }
        });
        removeThese();
    }
}

void Folder::remove(const std::string& name, Effort& effort, bool mayUseThreads) const
{
    struct stat entry{};
    if (fstatat(fd(), name.c_str(), &entry, AT_SYMLINK_NOFOLLOW) != 0 && errno == ENOENT) {
        return;
    }
    const bool isFolder = S_ISDIR(entry.st_mode);
    if (isFolder) {
        struct stat own{};
        if (fstat(fd(), &own) != 0 || own.st_dev != entry.st_dev) {
            throw Error(fmt::format("cannot remove {}: something is mounted there. Unmount it.", pathOf(name)));
        }
        child(name).removeAllIn(effort, mayUseThreads);
    }
    if (isFolder ? !tryRemoveEmpty(name) : unlinkat(fd(), name.c_str(), 0) != 0) {
        const int code = errno;
        throw storageError("remove", pathOf(name), code);
    }
    effort.advance(Bytes{S_ISREG(entry.st_mode) ? static_cast<std::uint64_t>(entry.st_size) : 0});
}

} // namespace fg

#include "tests/lab/appliance/operations.h"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <thread>

namespace fg::lab {
namespace {

struct OpenFile {
    Descriptor descriptor;
    std::string path;
};

Volume& volume()
{
    return *static_cast<Volume*>(fuse_get_context()->private_data);
}

int root()
{
    return volume().backing.get();
}

const char* relative(const char* path)
{
    return path[1] == '\0' ? "." : path + 1;
}

OpenFile& fileOf(const fuse_file_info* info)
{
    return *std::bit_cast<OpenFile*>(info->fh);
}

int answer(ssize_t result)
{
    return result < 0 ? -errno : static_cast<int>(result);
}

Behaviour admit(std::string_view path)
{
    return volume().rules.admit(path);
}

/// The backing file is used before the wait, so that its time hides inside the programmed latency.
template <class Action>
int transfer(const OpenFile& file, Request::Kind kind, off_t offset, std::size_t asked, Action action)
{
    const Duration start = monotonicNow();
    const Behaviour behaviour = admit(file.path);
    const std::size_t size = std::min(asked, behaviour.longestTransfer.value_or(Bytes{asked}).count);
    const Duration due = volume().rules.schedule(file.path, kind, size);
    const int result = action(behaviour, size);
    std::this_thread::sleep_for(due - monotonicNow());
    // A freeze also holds what was already under way.
    admit(file.path);
    if (behaviour.log) {
        const std::string line = spell(Request{kind, offset, std::max(result, 0), start, monotonicNow(), file.path});
        std::ignore = ::write(STDOUT_FILENO, line.data(), line.size());
    }
    return result;
}

/// Moves the end of the file to `size`, if there is room. Only with `shrink` can that make it smaller.
int resize(const OpenFile& file, off_t size, bool shrink)
{
    const std::scoped_lock lock(volume().resizing);
    const off_t growth = size - ::lseek(file.descriptor.get(), 0, SEEK_END);
    if (growth <= 0 && !shrink) {
        return 0;
    }
    return volume().rules.takeSpace(file.path, growth) ? answer(::ftruncate(file.descriptor.get(), size)) : -ENOSPC;
}

int makeRoom(const Behaviour& behaviour, const OpenFile& file, off_t end)
{
    if (behaviour.readOnly) {
        return -EROFS;
    }
    return behaviour.freeSpace ? resize(file, end, false) : 0;
}

void spoil(const Behaviour& behaviour, std::span<char> data)
{
    if (behaviour.zeroReads) {
        std::ranges::fill(data, 0);
    }
    for (std::size_t at = 0; behaviour.corruptReads && at < data.size(); at += 512) {
        data[std::min(at + 256, data.size() - 1)] ^= 1;
    }
}

int readData(const char* /*path*/, char* buffer, std::size_t asked, off_t offset, fuse_file_info* info)
{
    const OpenFile& file = fileOf(info);
    return transfer(file, Request::Kind::Read, offset, asked, [&](const Behaviour& behaviour, std::size_t size) {
        const off_t from = behaviour.misplaceReads ? std::abs(offset - (4 * kib)) : offset;
        const int result = behaviour.failReads ? -EIO : answer(::pread(file.descriptor.get(), buffer, size, from));
        spoil(behaviour, std::span(buffer, std::max(result, 0)));
        return result;
    });
}

int writeData(const char* /*path*/, const char* buffer, std::size_t asked, off_t offset, fuse_file_info* info)
{
    const OpenFile& file = fileOf(info);
    return transfer(file, Request::Kind::Write, offset, asked, [&](const Behaviour& behaviour, std::size_t size) {
        const int refusal = behaviour.failWrites ? -EIO : makeRoom(behaviour, file, offset + static_cast<off_t>(size));
        if (refusal != 0) {
            return refusal;
        }
        return behaviour.dropWrites ? static_cast<int>(size)
                                    : answer(::pwrite(file.descriptor.get(), buffer, size, offset));
    });
}

/// The backing file is not synced: the real disk's time is not what was programmed.
int syncData(const char* /*path*/, int /*dataOnly*/, fuse_file_info* info)
{
    return transfer(fileOf(info), Request::Kind::Sync, 0, 0,
                    [](const Behaviour& behaviour, std::size_t /*size*/) { return behaviour.failWrites ? -EIO : 0; });
}

int allocate(const char* /*path*/, int mode, off_t offset, off_t length, fuse_file_info* info)
{
    const OpenFile& file = fileOf(info);
    const int refusal = makeRoom(admit(file.path), file, mode == 0 ? offset + length : 0);
    return refusal != 0 ? refusal : answer(::fallocate(file.descriptor.get(), mode, offset, length));
}

off_t seek(const char* /*path*/, off_t offset, int whence, fuse_file_info* info)
{
    const off_t found = ::lseek(fileOf(info).descriptor.get(), offset, whence);
    return found < 0 ? -errno : found;
}

int createFile(const char* path, mode_t mode, fuse_file_info* info)
{
    const Behaviour behaviour = admit(path);
    std::this_thread::sleep_for(behaviour.openLatency);
    const bool direct = (info->flags & O_DIRECT) != 0;
    if (behaviour.readOnly && (info->flags & (O_WRONLY | O_RDWR | O_CREAT)) != 0) {
        return -EROFS;
    }
    if (behaviour.refuseDirect && direct) {
        return -EINVAL;
    }
    Descriptor opened(::openat(root(), relative(path), info->flags & ~(O_DIRECT | O_SYNC | O_APPEND), mode));
    if (!opened) {
        return -errno;
    }
    info->fh = std::bit_cast<std::uint64_t>(std::make_unique<OpenFile>(std::move(opened), path).release());
    // As on a network file system, the client caches what is not opened with O_DIRECT.
    info->direct_io = direct ? 1 : 0;
    info->keep_cache = 1;
    return 0;
}

int openFile(const char* path, fuse_file_info* info)
{
    return createFile(path, 0, info);
}

int closeFile(const char* /*path*/, fuse_file_info* info)
{
    const std::unique_ptr<OpenFile> closed(&fileOf(info));
    return 0;
}

int truncateFile(const char* path, off_t size, fuse_file_info* info)
{
    if (info != nullptr) {
        return admit(fileOf(info).path).readOnly ? -EROFS : resize(fileOf(info), size, true);
    }
    if (admit(path).readOnly) {
        return -EROFS;
    }
    const OpenFile file{.descriptor = Descriptor(::openat(root(), relative(path), O_WRONLY)), .path = path};
    return file.descriptor ? resize(file, size, true) : -errno;
}

int attributes(const char* path, struct stat* status, fuse_file_info* info)
{
    if (info != nullptr) {
        return answer(::fstat(fileOf(info).descriptor.get(), status));
    }
    admit(path);
    return answer(::fstatat(root(), relative(path), status, AT_SYMLINK_NOFOLLOW));
}

int listDirectory(const char* /*path*/, void* listing, fuse_fill_dir_t add, off_t /*offset*/, fuse_file_info* info,
                  fuse_readdir_flags /*flags*/)
{
    const std::unique_ptr<DIR, int (*)(DIR*)> directory(
        ::fdopendir(::openat(fileOf(info).descriptor.get(), ".", O_RDONLY)), &::closedir);
    if (!directory) {
        return -errno;
    }
    while (const dirent* entry = ::readdir(directory.get())) {
        // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): libfuse 3.14 has no name for no flags.
        add(listing, &entry->d_name[0], nullptr, 0, {});
    }
    return 0;
}

int readLink(const char* path, char* buffer, std::size_t size)
{
    std::fill_n(buffer, size, '\0');
    return std::min(0, answer(::readlinkat(root(), relative(path), buffer, size - 1)));
}

int removeFile(const char* path)
{
    struct stat status{};
    if (admit(path).readOnly) {
        return -EROFS;
    }
    if (::fstatat(root(), relative(path), &status, AT_SYMLINK_NOFOLLOW) == 0) {
        volume().rules.takeSpace(path, -status.st_size);
    }
    return answer(::unlinkat(root(), relative(path), 0));
}

int removeDirectory(const char* path)
{
    return admit(path).readOnly ? -EROFS : answer(::unlinkat(root(), relative(path), AT_REMOVEDIR));
}

int makeDirectory(const char* path, mode_t mode)
{
    return admit(path).readOnly ? -EROFS : answer(::mkdirat(root(), relative(path), mode));
}

int makeLink(const char* target, const char* path)
{
    return admit(path).readOnly ? -EROFS : answer(::symlinkat(target, root(), relative(path)));
}

int renameEntry(const char* from, const char* to, unsigned flags)
{
    return admit(to).readOnly ? -EROFS : answer(::renameat2(root(), relative(from), root(), relative(to), flags));
}

int changeMode(const char* path, mode_t mode, fuse_file_info* info)
{
    if (info != nullptr) {
        return answer(::fchmod(fileOf(info).descriptor.get(), mode));
    }
    return admit(path).readOnly ? -EROFS : answer(::fchmodat(root(), relative(path), mode, 0));
}

int changeTimes(const char* path, const timespec* times, fuse_file_info* info)
{
    if (info != nullptr) {
        return answer(::futimens(fileOf(info).descriptor.get(), times));
    }
    return admit(path).readOnly ? -EROFS : answer(::utimensat(root(), relative(path), times, AT_SYMLINK_NOFOLLOW));
}

int reportSpace(const char* path, struct statvfs* status)
{
    const Behaviour behaviour = admit(path);
    const int result = answer(::fstatvfs(root(), status));
    if (const auto space = behaviour.reportedSpace ? behaviour.reportedSpace : behaviour.freeSpace;
        space && result == 0) {
        status->f_bavail = status->f_bfree = space->count / status->f_frsize;
        status->f_blocks = std::max(status->f_blocks, status->f_bfree);
    }
    return result;
}

void* negotiate(fuse_conn_info* connection, fuse_config* config)
{
    // The default of 12 would quietly limit the depth of asynchronous I/O.
    connection->max_background = 4096;
    connection->congestion_threshold = 4096;
    connection->max_write = mib;
    connection->want &= ~(FUSE_CAP_AUTO_INVAL_DATA | FUSE_CAP_ATOMIC_O_TRUNC | FUSE_CAP_SPLICE_READ);
    config->use_ino = 1;
    config->hard_remove = 1;
    config->nullpath_ok = 1;
    return &volume();
}

} // namespace

fuse_operations volumeOperations()
{
    return {
        .getattr = attributes,
        .readlink = readLink,
        .mkdir = makeDirectory,
        .unlink = removeFile,
        .rmdir = removeDirectory,
        .symlink = makeLink,
        .rename = renameEntry,
        .chmod = changeMode,
        .truncate = truncateFile,
        .open = openFile,
        .read = readData,
        .write = writeData,
        .statfs = reportSpace,
        .release = closeFile,
        .fsync = syncData,
        .opendir = openFile,
        .readdir = listDirectory,
        .releasedir = closeFile,
        .init = negotiate,
        .create = createFile,
        .utimens = changeTimes,
        .fallocate = allocate,
        .lseek = seek,
    };
}

} // namespace fg::lab

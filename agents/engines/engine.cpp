#include "agents/engines/engine.h"

#include "core/measure/descriptor.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>

namespace fg {
namespace {

struct Maker {
    std::string_view name;
    std::unique_ptr<Engine> (*make)(const EngineSetup&);
};

constexpr std::array makers{
    Maker{"io_uring", makeUringEngine},
    Maker{"aio", makeAioEngine},
    Maker{"sync", makeSyncEngine},
    Maker{"null", makeNullEngine},
};

ssize_t listFolder(int parent, const char* name)
{
    const Descriptor folder(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    // As much as readdir() asks for at once.
    std::array<char, 32 * kib> entries;
    ssize_t got = folder ? 1 : -1;
    while (got > 0) {
        got = syscall(SYS_getdents64, folder.get(), entries.data(), entries.size());
    }
    return got;
}

/// Held by the opening and not by the process, so that a node's own slots contend as well.
int setLock(int file, short type)
{
    struct flock whole{.l_type = type, .l_whence = SEEK_SET};
    return fcntl(file, F_OFD_SETLKW, &whole);
}

ssize_t call(const IoRequest& request)
{
    const auto offset = static_cast<off_t>(request.offset);
    struct stat about{};
    switch (request.kind) {
    case OpKind::Read:
        return pread(request.fd, request.data, request.length, offset);
    case OpKind::Write:
        return pwrite(request.fd, request.data, request.length, offset);
    case OpKind::Open:
    case OpKind::Create:
        return openat(request.fd, request.data, request.flags, newFileMode);
    case OpKind::Close:
        return close(request.fd);
    case OpKind::Fsync:
        return fsync(request.fd);
    case OpKind::Stat:
        return fstatat(request.fd, request.data, &about, AT_SYMLINK_NOFOLLOW);
    case OpKind::List:
        return listFolder(request.fd, request.data);
    case OpKind::Rename:
        return renameat(request.fd, request.data, request.fd, request.newName());
    case OpKind::Delete:
        return unlinkat(request.fd, request.data, 0);
    case OpKind::Lock:
    case OpKind::Unlock:
        return setLock(request.fd, request.kind == OpKind::Lock ? F_WRLCK : F_UNLCK);
    default:
        throw std::logic_error("a timing was sent as an operation");
    }
}

} // namespace

std::unique_ptr<Engine> makeEngine(std::string_view name, const EngineSetup& setup)
{
    const auto* maker = std::ranges::find(makers, name, &Maker::name);
    if (maker == makers.end()) {
        throw std::logic_error("an engine can be chosen but has no row among the makers");
    }
    return maker->make(setup);
}

IoResult performNow(const IoRequest& request)
{
    const Duration started = monotonicNow();
    const ssize_t value = call(request);
    const int code = errno;
    return {request.slot, static_cast<std::int32_t>(value < 0 ? -code : value), started, monotonicNow()};
}

timespec timeLeft(Duration until)
{
    const Duration left = std::max(until - monotonicNow(), 0ns);
    return {left / 1s, (left % 1s).count()};
}

} // namespace fg

#include "agents/engines/engine.h"

#include <fcntl.h>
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

ssize_t call(const IoRequest& request, int openFlags)
{
    const auto offset = static_cast<off_t>(request.offset);
    switch (request.kind) {
    case OpKind::Read:
        return pread(request.fd, request.data, request.length, offset);
    case OpKind::Write:
        return pwrite(request.fd, request.data, request.length, offset);
    case OpKind::Open:
        return openat(request.fd, request.data, openFlags);
    case OpKind::Fsync:
        return fsync(request.fd);
    default:
        return close(request.fd);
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

IoResult performNow(const IoRequest& request, int openFlags)
{
    const Duration started = monotonicNow();
    const ssize_t value = call(request, openFlags);
    const int code = errno;
    return {request.slot, static_cast<std::int32_t>(value < 0 ? -code : value), started, monotonicNow()};
}

timespec timeLeft(Duration until)
{
    const Duration left = std::max(until - monotonicNow(), 0ns);
    return {left / 1s, (left % 1s).count()};
}

} // namespace fg

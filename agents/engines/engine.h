#pragma once

#include "core/measure/immovable.h"
#include "workloads/workload.h"

#include <cstring>
#include <ctime>
#include <string>

namespace fg {

/// One system call's worth of work. For what takes a name, `fd` is the folder that it starts from.
struct IoRequest {
    OpKind kind = OpKind::Read;
    std::uint32_t slot = 0;
    int fd = -1;
    /// The place of `fd` among the setup's files, if it has any.
    std::uint32_t file = 0;
    std::uint32_t length = 0;
    std::uint64_t offset = 0;
    /// The buffer, or the name. A rename's new name follows the old one's end.
    char* data = nullptr;
    /// Of an open.
    int flags = 0;

    [[nodiscard]] const char* newName() const { return data + std::strlen(data) + 1; }
};

inline constexpr unsigned newFileMode = 0600;

struct IoResult {
    std::uint32_t slot = 0;
    /// What the system call returned, or the negated errno.
    std::int32_t value = 0;
    /// Clock readings around the call, from an engine that knows them better than its caller can. Otherwise zero.
    Duration started{};
    Duration finished{};
};

struct EngineSetup {
    std::uint32_t slotCount = 1;
    /// Every read and write lies within this.
    std::span<char> buffers;
    /// The files that all requests go to, if they are known from the start.
    std::span<const int> files;
    /// A request may block or copy for long on being submitted, so it should not be tried on the worker's thread.
    bool submitCanBlock = false;
    /// Completions are found by asking the device, which raises no interrupt.
    bool pollsDevice = false;
};

/// Carries operations out. It is made, used and destroyed on one thread, and destroyed with nothing in flight.
class Engine : Immovable {
public:
    virtual ~Engine() = default;

    /// Sends the requests, which may be none, and appends whatever has completed by then.
    virtual void submit(std::span<const IoRequest> requests, std::vector<IoResult>& results) = 0;
    /// Waits until something has completed or the clock reads `until`, and appends it. It may return early.
    virtual void wait(Duration until, std::vector<IoResult>& results) = 0;
    /// Takes savings that cost locked memory. Rings count against the same limit, so this waits until all are made.
    virtual void lockBuffers() {}
    /// The options that it got from the kernel, for the run's record.
    [[nodiscard]] virtual std::string detail() const = 0;
    /// The whole message for the slot's last failure, from an engine that knows more than its errno tells.
    [[nodiscard]] virtual std::string whyFailed(std::uint32_t /*slot*/) const { return {}; }
    [[nodiscard]] virtual Duration now() const { return monotonicNow(); }
};

// Each throws Error with the cause when this node cannot have the engine.
std::unique_ptr<Engine> makeUringEngine(const EngineSetup& setup);
std::unique_ptr<Engine> makeAioEngine(const EngineSetup& setup);
std::unique_ptr<Engine> makeSyncEngine(const EngineSetup& setup);
std::unique_ptr<Engine> makeNullEngine(const EngineSetup& setup);

/// Sends reads and writes through `engine` to /dev/null, and reports them as done: the client's work and no more.
std::unique_ptr<Engine> makeDryEngine(std::unique_ptr<Engine> engine, std::uint32_t slotCount);

/// By its name in a plan, but for "auto".
std::unique_ptr<Engine> makeEngine(std::string_view name, const EngineSetup& setup);

/// Only the `sync` engine keeps these in flight.
constexpr bool needsThread(OpKind kind)
{
    return kind == OpKind::Stat || kind == OpKind::List || kind == OpKind::Lock || kind == OpKind::Unlock;
}

/// Does the request with an ordinary blocking call, and times it.
IoResult performNow(const IoRequest& request);

/// The time left until the clock reads `until`, never negative.
timespec timeLeft(Duration until);

} // namespace fg

#include "agents/faults/faults.h"

#include "agents/faults/guard.h"
#include "core/measure/error.h"
#include "core/wire/codec.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>

namespace fg {
namespace {

constexpr Duration lookEvery = 20ms;

[[noreturn]] void cannotStartGuard(int code)
{
    throw Error(fmt::format("cannot start the process that makes the fault and undoes it: {}. Check that /proc is "
                            "mounted, and this user's limit on processes (ulimit -u).",
                            systemMessage(code)));
}

} // namespace

void Faults::on(const wire::Inject& inject)
{
    if (inject.id == latest_.id) {
        send_(latest_);
        return;
    }
    try {
        if (isPending()) {
            throw Error("cannot make the fault: an earlier one is still being undone. Wait for that, then run again.");
        }
        if (inject.start.empty() && inject.interface.empty()) {
            throw Error("its agent no longer knows of the fault. Check that it is undone, then run again.");
        }
        startGuard(inject);
        latest_ = {.id = inject.id};
    } catch (const Error& error) {
        send_(wire::FaultNews{.id = inject.id, .over = true, .problem = error.what()});
    }
}

void Faults::on(const wire::Stop& stop)
{
    if (!stop.orderly) {
        abandon();
    }
}

void Faults::startGuard(const wire::Inject& inject)
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        cannotStartGuard(errno);
    }
    Descriptor ours(ends[0]);
    const Descriptor theirs(ends[1]);
    // Not as arguments, where a command such as `pkill -f NAME` would find the guard too.
    if (!sendPacket(ours.get(), wire::toJson(wire::Request(inject)))) {
        throw Error("cannot pass the fault's commands on: they are too long. Put them in a script on the node.");
    }
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
    const std::array<char*, 3> arguments{const_cast<char*>(guardName), const_cast<char*>(guardArgument), nullptr};
    // A fork would copy the load's buffers while the kernel is using them.
    const int code = posix_spawn(&guard_, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) {
        cannotStartGuard(code);
    }
    line_ = std::move(ours);
}

Duration Faults::report()
{
    while (line_) {
        const std::optional<std::string> packet = takePacket(line_.get());
        if (!packet) {
            return monotonicNow() + lookEvery;
        }
        if (packet->empty()) {
            latest_.over = true;
            latest_.problem = "the process that makes the fault and undoes it was killed. Find out by what, then run "
                              "again.";
        } else {
            latest_ = std::get<wire::FaultNews>(wire::reportFromJson(*packet));
        }
        send_(latest_);
        if (latest_.over) {
            line_ = Descriptor();
        }
    }
    dismissGuard();
    return guard_ > 0 ? monotonicNow() + lookEvery : never;
}

void Faults::dismissGuard()
{
    if (guard_ > 0 && waitpid(guard_, nullptr, WNOHANG) != 0) {
        guard_ = 0;
    }
}

void Faults::abandon()
{
    if (line_) {
        shutdown(line_.get(), SHUT_WR);
    }
}

} // namespace fg

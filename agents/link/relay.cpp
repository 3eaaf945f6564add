#include "agents/link/relay.h"

#include "agents/link/server.h"
#include "agents/link/socket.h"
#include "core/measure/open_descriptors.h"
#include "core/wire/frames.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <thread>

namespace fg {
namespace {

/// Lets go of everything that would keep the SSH session open or a mount busy.
void detach(int listener)
{
    const int nothing = open("/dev/null", O_RDWR);
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        dup2(nothing, standard);
    }
    for (int fd = STDERR_FILENO + 1; fd < listener; ++fd) {
        close(fd);
    }
    closeDescriptorsFrom(listener + 1);
    std::ignore = chdir("/");
    // Each reader of a training workload holds a file open.
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

void spawnAgent(Descriptor listener)
{
    const pid_t child = fork();
    if (child < 0) {
        throw Error(fmt::format("cannot start the agent: {}. Raise this user's limit on processes (ulimit -u).",
                                systemMessage(errno)));
    }
    if (child == 0) {
        setsid();
        if (fork() == 0) {
            detach(listener.get());
            serve(std::move(listener));
        }
        // Without destructors: a task's thread may still be stuck in the storage.
        _exit(0);
    }
    waitpid(child, nullptr, 0);
}

Descriptor reachAgent(std::string_view session)
{
    for (int attempt = 0; attempt < 100; ++attempt) {
        if (Descriptor agent = connectTo(session)) {
            return agent;
        }
        if (Descriptor listener = listenAs(session)) {
            spawnAgent(std::move(listener));
        } else {
            std::this_thread::sleep_for(20ms);
        }
    }
    throw Error("cannot reach the agent: its socket does not answer. Wait half a minute, then try again.");
}

/// One direction. It reads only when the last bytes have gone, so it holds little and passes back-pressure on.
struct Flume {
    int from;
    int to;
    std::string held;

    [[nodiscard]] pollfd wanted() const { return held.empty() ? pollfd{from, POLLIN, 0} : pollfd{to, POLLOUT, 0}; }
    bool move() { return (!held.empty() || readSome(from, held)) && writeSome(to, held); }
};

} // namespace

void relay(std::string_view session)
{
    const Descriptor agent = reachAgent(session);
    for (const int fd : {STDIN_FILENO, STDOUT_FILENO}) {
        fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
    }
    Flume up{agent.get(), STDOUT_FILENO, std::string(wire::preamble)};
    Flume down{STDIN_FILENO, agent.get(), ""};
    while (up.move() && down.move()) {
        std::array waits{up.wanted(), down.wanted()};
        // Heartbeats keep a sound link moving. On a dead one, output may stay blocked for as long as TCP keeps trying.
        if (poll(waits.data(), waits.size(), static_cast<int>((wire::silenceLimit + 2s) / 1ms)) == 0) {
            return;
        }
    }
}

} // namespace fg

#include "core/remote/child.h"

#include "core/measure/error.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace fg::remote {
namespace {

/// Gives the child's end.
Descriptor connectPair(Descriptor& ours)
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw Error(systemMessage(errno));
    }
    ours = Descriptor(ends[0]);
    return Descriptor(ends[1]);
}

/// False at the end of the stream.
bool receive(const Descriptor& socket, std::string& into)
{
    thread_local std::array<char, 64 * kib> buffer;
    const ssize_t size = ::recv(socket.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (size < 0) {
        return errno == EAGAIN;
    }
    into.append(buffer.data(), size);
    return size > 0;
}

void detachFromTerminalAndSignals(posix_spawnattr_t& attributes)
{
    sigset_t signals;
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

pid_t spawn(const std::vector<char*>& argv, const Descriptor& stream, const Descriptor& errors)
{
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    detachFromTerminalAndSignals(attributes);
    posix_spawn_file_actions_t files;
    ::posix_spawn_file_actions_init(&files);
    ::posix_spawn_file_actions_adddup2(&files, stream.get(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&files, stream.get(), STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&files, errors.get(), STDERR_FILENO);
    // An agent that lingers must not hold the workbench's locks or links.
    ::posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    pid_t pid = -1;
    const int failure = ::posix_spawnp(&pid, argv[0], &files, &attributes, argv.data(), environ);
    ::posix_spawn_file_actions_destroy(&files);
    ::posix_spawnattr_destroy(&attributes);
    if (failure != 0) {
        throw Error(systemMessage(failure));
    }
    return pid;
}

class ProcessTransport final : public Transport {
public:
    explicit ProcessTransport(std::vector<std::string> arguments)
        : child_(std::move(arguments)), stream_(child_.takeStream())
    {
    }

    std::size_t write(std::string_view bytes) override
    {
        if (bytes.empty()) {
            return 0;
        }
        const ssize_t sent = ::send(stream_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        full_ = sent < 0 ? errno == EAGAIN : std::cmp_less(sent, bytes.size());
        return std::max<ssize_t>(sent, 0);
    }

    StreamState read(std::string& into) override
    {
        const bool open = receive(stream_, into);
        noteErrors(child_.readErrors());
        return open ? StreamState::Open : StreamState::Ended;
    }

    [[nodiscard]] int descriptor() const override { return stream_.get(); }
    [[nodiscard]] bool wantsToWrite() const override { return full_; }

private:
    Child child_;
    Descriptor stream_;
    bool full_ = false;
};

} // namespace

Child::Child(std::vector<std::string> arguments)
{
    std::vector<char*> argv(arguments.size() + 1);
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        argv[at] = arguments[at].data();
    }
    pid_ = spawn(argv, connectPair(stream_), connectPair(errors_));
}

Child::~Child()
{
    ::kill(-pid_, SIGKILL);
    while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

std::string Child::readErrors()
{
    std::string text;
    receive(errors_, text);
    return text;
}

std::unique_ptr<Transport> startProcess(std::vector<std::string> arguments)
{
    return std::make_unique<ProcessTransport>(std::move(arguments));
}

} // namespace fg::remote

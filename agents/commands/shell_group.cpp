#include "agents/commands/shell_group.h"

#include "agents/commands/own_environment.h"
#include "core/measure/error.h"
#include "core/measure/open_descriptors.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace fg {
namespace {

constexpr Duration grace = 2s;
/// Its input ends when the agent does.
constexpr const char* leaderLine = "trap '' TERM; read -r _; kill -TERM 0; sleep 2; kill -KILL 0";
/// What a pipe holds by default.
constexpr std::size_t pipeBytes = 64 * kib;

Error cannotStart(int code)
{
    return Error(fmt::format("cannot start the command with /bin/sh: {}. Check this user's limits on processes and "
                             "open files (ulimit -u, -n).",
                             systemMessage(code)));
}

struct Pipe {
    Pipe()
    {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) {
            throw cannotStart(errno);
        }
        reading = Descriptor(ends[0]);
        writing = Descriptor(ends[1]);
    }

    Descriptor reading;
    Descriptor writing;
};

/// -1 stands for /dev/null.
struct Streams {
    int input = -1;
    int output = -1;
};

void arrangeFiles(posix_spawn_file_actions_t& actions, Streams streams)
{
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (const int source = standard == STDIN_FILENO ? streams.input : streams.output; source >= 0) {
            posix_spawn_file_actions_adddup2(&actions, source, standard);
        } else {
            posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
        }
    }
    for (const int other : openDescriptors(STDERR_FILENO + 1)) {
        posix_spawn_file_actions_addclose(&actions, other);
    }
}

std::vector<char*> environmentWith(std::vector<std::string>& additions)
{
    std::vector<char*> all(additions.size());
    std::ranges::transform(additions, all.begin(), [](std::string& each) { return each.data(); });
    for (char** inherited = environ; *inherited != nullptr; ++inherited) {
        const std::string_view entry(*inherited);
        const std::string_view name = entry.substr(0, entry.find('=') + 1);
        if (entry != silentCufileLog &&
            std::ranges::none_of(additions, [&](const std::string& each) { return each.starts_with(name); })) {
            all.push_back(*inherited);
        }
    }
    all.push_back(nullptr);
    return all;
}

/// With a `group` of 0, it leads a new one.
pid_t spawnShell(ShellGroup::Orders orders, pid_t group, Streams streams)
{
    // Where a login would be. The agent itself keeps out of every folder that could be unmounted.
    orders.line.insert(0, "cd 2>/dev/null; ");
    std::string name = "sh";
    std::string option = "-c";
    std::string endOfOptions = "--";
    const std::array<char*, 7> arguments{
        name.data(), option.data(), endOfOptions.data(), orders.line.data(), name.data(), orders.argument.data(),
        nullptr};
    const std::vector<char*> environment = environmentWith(orders.environment);

    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    arrangeFiles(actions, streams);
    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    // The agent ignores some signals, and a child would inherit that.
    sigset_t set{};
    sigfillset(&set);
    posix_spawnattr_setsigdefault(&attributes, &set);
    sigemptyset(&set);
    posix_spawnattr_setsigmask(&attributes, &set);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int code = posix_spawn(&child, "/bin/sh", &actions, &attributes, arguments.data(), environment.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) {
        throw cannotStart(code);
    }
    return child;
}

} // namespace

ShellGroup::ShellGroup(Orders orders) : orders_(std::move(orders))
{
    Pipe lifeline;
    leader_ = spawnShell({leaderLine}, 0, {.input = lifeline.reading.get()});
    lifeline_ = std::move(lifeline.writing);
}

ShellGroup::~ShellGroup()
{
    // The leader is reaped last, so until then its number can be nobody else's group.
    kill(-leader_, SIGTERM);
    // The shell ends at once, while what it started holds the output for as long as it tidies up.
    for (const Duration until = monotonicNow() + grace; (running_ != 0 || output_) && monotonicNow() < until;) {
        attend([](std::string_view /*piece*/) {});
    }
    kill(-leader_, SIGKILL);
    if (running_ != 0) {
        // It may have left the group.
        kill(running_, SIGKILL);
        waitpid(running_, nullptr, 0);
    }
    waitpid(leader_, nullptr, 0);
}

void ShellGroup::start()
{
    Pipe pipe;
    fcntl(pipe.reading.get(), F_SETFL, O_NONBLOCK);
    running_ = spawnShell(orders_, leader_, {.output = pipe.writing.get()});
    output_ = std::move(pipe.reading);
    ending_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, running_, 0)));
}

std::optional<int> ShellGroup::run(const std::function<void(std::string_view)>& output,
                                   const std::function<bool()>& goesOn)
{
    start();
    while (goesOn()) {
        if (const std::optional<int> status = attend(output)) {
            return status;
        }
    }
    return std::nullopt;
}

std::optional<int> ShellGroup::attend(const std::function<void(std::string_view)>& output)
{
    std::array<pollfd, 2> watched{{{output_.get(), POLLIN, 0}, {ending_.get(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), ending_ ? 20 : 1);
    return collect(output);
}

std::optional<int> ShellGroup::collect(const std::function<void(std::string_view)>& output)
{
    passOutput(output);
    int status = 0;
    if (running_ == 0 || waitpid(running_, &status, WNOHANG) != running_) {
        return std::nullopt;
    }
    running_ = 0;
    ending_ = Descriptor();
    // Only what is there already: something that it left in the background may go on writing.
    for (int piece = 0; piece < 16 && passOutput(output); ++piece) {
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool ShellGroup::passOutput(const std::function<void(std::string_view)>& output)
{
    std::array<char, pipeBytes> buffer; // NOLINT(*-member-init): read() fills what is used.
    const ssize_t length = output_ ? read(output_.get(), buffer.data(), buffer.size()) : -1;
    if (length == 0) {
        output_ = Descriptor();
    } else if (length > 0) {
        output({buffer.data(), static_cast<std::size_t>(length)});
    }
    return length > 0;
}

} // namespace fg

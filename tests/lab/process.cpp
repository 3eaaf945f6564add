#include "tests/lab/process.h"

#include "core/measure/error.h"
#include "tests/lab/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <pty.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <sstream>
#include <thread>

namespace fg::lab {
namespace {

int checked(int result, std::string_view action)
{
    if (result < 0) {
        throw Error(fmt::format("cannot {}: {}.", action, systemMessage(errno)));
    }
    return result;
}

/// A file in memory rather than a pipe, so that a child never waits for the test to read.
Descriptor captureFile()
{
    Descriptor file(checked(::memfd_create("captured", MFD_CLOEXEC), "capture a child's output"));
    ::fcntl(file.get(), F_SETFL, O_APPEND);
    return file;
}

std::string contentOf(const Descriptor& file)
{
    return readFile(fmt::format("/proc/self/fd/{}", file.get()));
}

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& extra)
{
    std::vector<std::string> entries;
    for (char* const* entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        if (!extra.contains(text.substr(0, text.find('=')))) {
            entries.push_back(text);
        }
    }
    for (const auto& [name, value] : extra) {
        entries.push_back(fmt::format("{}={}", name, value));
    }
    return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& texts)
{
    std::vector<char*> pointers(texts.size() + 1);
    for (std::size_t at = 0; at < texts.size(); ++at) {
        pointers[at] = texts[at].data();
    }
    return pointers;
}

/// Runs between fork and exec, where nothing may allocate.
void setUpChild(const ProcessOptions& options, const std::array<int, 3>& streams)
{
    ::setsid();
    ::prctl(PR_SET_PDEATHSIG, options.endSignal);
    sigset_t none;
    ::sigemptyset(&none);
    ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
    for (int number = 1; number < NSIG; ++number) {
        std::ignore = std::signal(number, SIG_DFL);
    }
    for (int fd = 0; fd < 3; ++fd) {
        ::dup2(options.terminal ? streams[0] : streams.at(fd), fd);
    }
    if (options.terminal) {
        ::ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    }
    ::close_range(3, ~0U, 0);
    if (!options.directory.empty() && ::chdir(options.directory.c_str()) != 0) {
        ::_exit(126);
    }
}

std::vector<pid_t> allProcesses()
{
    std::vector<pid_t> pids;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const std::string name = entry.path().filename();
        if (name.find_first_not_of("0123456789") == std::string::npos) {
            pids.push_back(std::stoi(name));
        }
    }
    return pids;
}

pid_t parentOf(pid_t pid)
{
    const std::string stat = readFile(fmt::format("/proc/{}/stat", pid));
    char state = 0;
    pid_t parent = 0;
    std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state >> parent;
    return parent;
}

std::vector<pid_t> processesWith(std::string_view file, std::string_view text)
{
    std::vector<pid_t> pids = allProcesses();
    std::erase_if(pids, [&](pid_t pid) {
        return readFile(fmt::format("/proc/{}/{}", pid, file)).find(text) == std::string::npos;
    });
    return pids;
}

} // namespace

Process::Process(std::vector<std::string> arguments, const ProcessOptions& options)
    : endSignal_(options.endSignal), terminal_(options.terminal), output_(captureFile()), errors_(captureFile())
{
    const Descriptor childInput = openInput(options.terminal);
    std::vector<std::string> environment = environmentWith(options.environment);
    const std::vector<char*> argv = pointersTo(arguments);
    const std::vector<char*> envp = pointersTo(environment);
    const std::string failure = fmt::format("cannot run {}\n", arguments.at(0));
    pid_ = checked(::fork(), "start a child");
    if (pid_ == 0) {
        setUpChild(options, {childInput.get(), output_.get(), errors_.get()});
        ::execvpe(argv[0], argv.data(), envp.data());
        std::ignore = ::write(STDERR_FILENO, failure.data(), failure.size());
        ::_exit(127);
    }
}

Process::~Process()
{
    signal(endSignal_);
    signal(SIGCONT);
    if (!wait(5s)) {
        signal(SIGKILL);
        wait(5s);
    }
}

Descriptor Process::openInput(bool terminal)
{
    std::array<int, 2> ends{};
    if (terminal) {
        const winsize size{.ws_row = 40, .ws_col = 120};
        checked(::openpty(ends.data(), &ends[1], nullptr, nullptr, &size), "open a terminal");
        ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
        ::fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    } else {
        checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "open a child's input");
    }
    input_ = Descriptor(ends[0]);
    return Descriptor(ends[1]);
}

void Process::signal(int number) const
{
    if (!status_) {
        ::kill(pid_, number);
    }
}

void Process::write(std::string_view input) const
{
    const ssize_t written = terminal_ ? ::write(input_.get(), input.data(), input.size())
                                      : ::send(input_.get(), input.data(), input.size(), MSG_NOSIGNAL);
    checked(static_cast<int>(written), "write to a child");
}

void Process::closeInput() const
{
    ::shutdown(input_.get(), SHUT_WR);
}

void Process::drainTerminal()
{
    std::array<char, 4096> buffer{};
    while (terminal_) {
        const ssize_t size = ::read(input_.get(), buffer.data(), buffer.size());
        if (size <= 0 || ::write(output_.get(), buffer.data(), size) != size) {
            break;
        }
    }
}

bool Process::ended()
{
    int status = 0;
    if (!status_ && ::waitpid(pid_, &status, WNOHANG) == pid_) {
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    drainTerminal();
    return status_.has_value();
}

std::optional<int> Process::wait(Duration timeout)
{
    eventually([this] { return ended(); }, timeout);
    return status_;
}

bool Process::waitFor(std::string_view text, Duration timeout)
{
    const auto printed = [&] { return (output() + errors()).find(text) != std::string::npos; };
    eventually([&] { return ended() || printed(); }, timeout);
    return printed();
}

std::string Process::output()
{
    drainTerminal();
    return contentOf(output_);
}

std::string Process::errors() const
{
    return contentOf(errors_);
}

Outcome run(const std::vector<std::string>& arguments, const ProcessOptions& options, Duration timeout)
{
    Process process(arguments, options);
    process.closeInput();
    const std::optional<int> status = process.wait(timeout);
    if (!status) {
        throw Error(fmt::format("{} still runs after {} s. It printed: {}{}", arguments[0], toSeconds(timeout),
                                process.output(), process.errors()));
    }
    return {.status = *status, .output = process.output(), .errors = process.errors()};
}

bool eventually(const std::function<bool()>& condition, Duration timeout)
{
    const Duration deadline = monotonicNow() + timeout;
    for (Duration pause = 500us; !condition(); pause = std::min<Duration>(pause * 2, 10ms)) {
        if (monotonicNow() >= deadline) {
            return false;
        }
        std::this_thread::sleep_for(pause);
    }
    return true;
}

std::vector<pid_t> descendantsOf(pid_t parent)
{
    std::multimap<pid_t, pid_t> children;
    for (const pid_t pid : allProcesses()) {
        children.emplace(parentOf(pid), pid);
    }
    std::vector<pid_t> family{parent};
    for (std::size_t at = 0; at < family.size(); ++at) {
        const auto [first, last] = children.equal_range(family[at]);
        for (auto child = first; child != last; ++child) {
            family.push_back(child->second);
        }
    }
    family.erase(family.begin());
    return family;
}

std::vector<pid_t> processesNaming(std::string_view text)
{
    return processesWith("cmdline", text);
}

std::vector<pid_t> processesInheriting(std::string_view text)
{
    return processesWith("environ", text);
}

} // namespace fg::lab

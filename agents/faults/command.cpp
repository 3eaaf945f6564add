#include "agents/faults/command.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <thread>

namespace fg {
namespace {

constexpr off_t mostShown = 600;
constexpr off_t mostKept = 16 * mib;

[[noreturn]] void become(const std::vector<std::string>& arguments, int input, int output, int errors)
{
    setpgid(0, 0);
    sigset_t none{};
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    for (const int ignored : {SIGPIPE, SIGXFSZ}) {
        std::ignore = std::signal(ignored, SIG_DFL);
    }
    dup2(input >= 0 ? input : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (const std::string& argument : arguments) {
        words.push_back(const_cast<char*>(argument.c_str()));
    }
    words.push_back(nullptr);
    execvp(words.front(), words.data());
    const std::string message = arguments.front() + ": " + systemMessage(errno);
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    _exit(127);
}

} // namespace

Descriptor memoryFile(std::string_view content)
{
    Descriptor file(memfd_create("feedgauge", MFD_CLOEXEC));
    if (!file || pwrite(file.get(), content.data(), content.size(), 0) != std::ssize(content)) {
        throw Error(fmt::format("cannot make a file in memory: {}.", systemMessage(errno)));
    }
    return file;
}

Command::Command(const std::vector<std::string>& arguments, int input, int output)
{
    fcntl(log_.get(), F_SETFL, O_APPEND);
    pid_ = fork();
    if (pid_ < 0) {
        throw Error(fmt::format("cannot start {}: {}. Raise this user's limit on processes (ulimit -u).",
                                arguments.front(), systemMessage(errno)));
    }
    if (pid_ == 0) {
        become(arguments, input, output >= 0 ? output : log_.get(), log_.get());
    }
    setpgid(pid_, pid_);
}

bool Command::isOver()
{
    if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
        status_ = status;
    }
    if (!status_ && lseek(log_.get(), 0, SEEK_END) > mostKept) {
        std::ignore = ftruncate(log_.get(), 0);
    }
    return status_.has_value();
}

void Command::kill()
{
    // sudo passes the first on to what it runs, which this user may not signal.
    ::kill(-pid_, SIGTERM);
    std::this_thread::sleep_for(20ms);
    ::kill(-pid_, SIGKILL);
    // It may be stuck in the failed storage, so nobody waits for it.
    pid_ = 0;
}

std::string Command::await(Duration patience)
{
    for (const Duration until = monotonicNow() + patience; pid_ != 0 && !isOver() && monotonicNow() < until;) {
        std::this_thread::sleep_for(1ms);
    }
    if (status_ == 0) {
        return "";
    }
    std::string how = "did not end in time";
    if (status_) {
        how = WIFEXITED(*status_) ? fmt::format("ended with status {}", WEXITSTATUS(*status_))
                                  : fmt::format("was ended by signal {}", WTERMSIG(*status_));
    }
    const std::string text = printed();
    return text.empty() ? how : fmt::format("{}, and printed \"{}\"", how, text);
}

std::string Command::printed() const
{
    const off_t size = lseek(log_.get(), 0, SEEK_END);
    std::string text(mostShown, '\0');
    const ssize_t got = pread(log_.get(), text.data(), text.size(), std::max<off_t>(size - mostShown, 0));
    text.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
    return (size > mostShown ? "…" : "") + printable(trim(text));
}

} // namespace fg

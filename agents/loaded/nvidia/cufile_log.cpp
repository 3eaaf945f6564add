#include "agents/loaded/nvidia/cufile_log.h"

#include "agents/commands/own_environment.h"
#include "core/measure/text.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace fg::cufile {
namespace {

constexpr const char* variable = "CUFILE_LOGFILE_PATH";
/// One failure is logged by each layer that it passes, and the first knows the cause.
constexpr std::size_t mostErrors = 5;

int logFile()
{
    static const int fd = memfd_create("cufile.log", MFD_CLOEXEC);
    return fd;
}

} // namespace

void silenceLog()
{
    if (std::getenv(variable) == nullptr) {
        putenv(silentCufileLog);
    }
}

void captureLog()
{
    // In place, since setenv() is unsafe among threads, and cuFile puts the variable before its own parameter.
    const std::string path = fmt::format("/proc/{}/fd/{}", getpid(), logFile());
    if (access(path.c_str(), W_OK) == 0) {
        std::ranges::copy(fmt::format("{}={}", variable, path), silentCufileLog);
    }
}

void clearLog()
{
    std::ignore = ftruncate(logFile(), 0);
}

std::string loggedErrors()
{
    std::string tail(4096, '\0');
    const off_t from = std::max<off_t>(lseek(logFile(), 0, SEEK_END) - std::ssize(tail), 0);
    tail.resize(std::max<ssize_t>(pread(logFile(), tail.data(), tail.size(), from), 0));
    std::vector<std::string> errors;
    // "DATE TIME [pid=1 tid=2] ERROR  cufio-fs:777 error getting volume attributes"
    for (const std::string_view line : split(tail, '\n')) {
        const std::size_t text = line.find(' ', line.find(':', line.find("] ERROR ")));
        if (text != std::string_view::npos && std::ranges::count(errors, trim(line.substr(text))) == 0) {
            errors.emplace_back(trim(line.substr(text)));
        }
    }
    const std::span latest = std::span(errors).last(std::min(errors.size(), mostErrors));
    return errors.empty() ? "" : fmt::format(" Its log says: {}.", printable(join(latest, "; "), 600));
}

} // namespace fg::cufile

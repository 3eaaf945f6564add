#include "core/conduct/stay_awake.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <cstdlib>

namespace fg {

StayAwake::StayAwake(const Conduct& conduct) : conduct_(conduct)
{
    const char* named = std::getenv("FEEDGAUGE_INHIBIT");
    program_ = named != nullptr ? named : "systemd-inhibit";
    if (program_.empty()) {
        return;
    }
    if (std::error_code unknown; named == nullptr && !std::filesystem::is_directory("/run/systemd/system", unknown)) {
        giveUp("systemd is not running");
        return;
    }
    try {
        // The lock lasts as long as `cat`, which ends with its input, so even a workbench that is killed lets go.
        child_.emplace(std::vector<std::string>{program_, "--what=sleep:idle", "--mode=block", "--who=feedgauge",
                                                "--why=A plan is running", "cat"});
    } catch (const Error& error) {
        giveUp(fmt::format("cannot start {}: {}", program_, error.what()));
        return;
    }
    stream_ = child_->takeStream();
    // It comes back once the lock is held.
    std::ignore = ::send(stream_.get(), "\n", 1, MSG_NOSIGNAL);
    listen(1s);
}

void StayAwake::review()
{
    listen(0s);
}

void StayAwake::listen(Duration patience)
{
    pollfd answer{stream_.get(), POLLIN, 0};
    if (!child_ || ::poll(&answer, 1, static_cast<int>(patience / 1ms)) <= 0) {
        return;
    }
    if (char echo = 0; ::recv(stream_.get(), &echo, 1, MSG_DONTWAIT) != 1) {
        const std::string said = child_->readErrors();
        giveUp(trim(said).empty() ? program_ + " ended" : fmt::format("{} said {}", program_, quote(trim(said))));
    }
}

void StayAwake::giveUp(const std::string& cause)
{
    child_.reset();
    if (conduct_.onNotice) {
        conduct_.onNotice(fmt::format("Nothing keeps this machine awake ({}). If it sleeps by itself, turn that off "
                                      "until the plan is done.",
                                      cause));
    }
}

} // namespace fg

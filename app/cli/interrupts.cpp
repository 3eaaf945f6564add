#include "app/cli/interrupts.h"

#include "app/cli/commands.h"
#include "core/measure/quantity.h"

#include <unistd.h>

namespace fg {

Interrupts::Interrupts()
{
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    // Under nohup, a closed terminal is meant to change nothing.
    if (struct sigaction hangUp{}; sigaction(SIGHUP, nullptr, &hangUp) == 0 && hangUp.sa_handler != SIG_IGN) {
        sigaddset(&signals_, SIGHUP);
    }
    // Ctrl-C also ends the `tee` that reads our progress, and the run must still be closed properly.
    sigset_t blocked = signals_;
    sigaddset(&blocked, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
    watcher_ = std::jthread([this](const std::stop_token& done) { watch(done); });
}

Interrupts::~Interrupts()
{
    watcher_ = {};
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

void Interrupts::watch(const std::stop_token& done)
{
    const timespec wait{0, Duration(50ms).count()};
    Duration first{};
    while (!done.stop_requested()) {
        if (sigtimedwait(&signals_, nullptr, &wait) < 0) {
            continue;
        }
        // `timeout` and some shells deliver one interrupt twice, to the process and to its group.
        if (stop_.request_stop()) {
            first = monotonicNow();
        } else if (monotonicNow() > first + 1s) {
            _exit(static_cast<int>(Exit::Interrupted));
        }
    }
}

} // namespace fg

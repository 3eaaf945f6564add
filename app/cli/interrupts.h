#pragma once

#include "core/measure/immovable.h"

#include <csignal>
#include <stop_token>
#include <thread>

namespace fg {

/// Turns Ctrl-C, SIGTERM and a closed terminal into a request to stop; a later one ends the process at once. Make it
/// before any thread, since threads inherit which signals are blocked.
class Interrupts : Immovable {
public:
    Interrupts();
    ~Interrupts();

    [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

private:
    void watch(const std::stop_token& done);

    sigset_t signals_{};
    sigset_t before_{};
    std::stop_source stop_;
    std::jthread watcher_;
};

} // namespace fg

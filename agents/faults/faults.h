#pragma once

#include "core/measure/descriptor.h"
#include "core/measure/immovable.h"
#include "core/wire/messages.h"

#include <functional>

namespace fg {

/// The fault that this agent is to make, from its order until it is undone. A guard in a process of its own does the
/// work, so that it never blocks the reporter, and is undone even if the agent is killed.
class Faults : Immovable {
public:
    explicit Faults(std::function<void(const wire::Report&)> send) : send_(std::move(send)) {}

    void on(const wire::Inject& inject);
    void on(const wire::Stop& stop);
    /// Sends what is due, and returns the clock's reading at which to call again at the latest.
    Duration report();
    /// Whether a fault is still to be made or undone.
    [[nodiscard]] bool isPending() const { return static_cast<bool>(line_); }
    /// Calls off what has not begun, and undoes what has.
    void abandon();

private:
    void startGuard(const wire::Inject& inject);
    void dismissGuard();

    std::function<void(const wire::Report&)> send_;
    wire::FaultNews latest_;
    /// To the guard, which undoes the fault as soon as this closes.
    Descriptor line_;
    pid_t guard_ = 0;
};

} // namespace fg

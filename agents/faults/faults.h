#pragma once

#include "core/measure/immovable.h"
#include "core/wire/messages.h"

#include <functional>

namespace fg {

/// The fault that this agent is to make, from its order until it is undone. It never blocks the reporter.
class Faults : Immovable {
public:
    explicit Faults(std::function<void(const wire::Report&)> send) : send_(std::move(send)) {}

    void on(const wire::Inject& inject) { send_(wire::FaultNews{.id = inject.id, .problem = "unknown fault"}); }
    void on(const wire::Stop& /*stop*/) {}
    /// Sends what is due, and returns the clock's reading at which to call again at the latest.
    Duration report() { return never; }
    /// Whether a fault is still to be made or undone.
    [[nodiscard]] bool isPending() const { return false; }
    /// Calls off what has not begun, and undoes what has.
    void abandon() {}

private:
    std::function<void(const wire::Report&)> send_;
};

} // namespace fg

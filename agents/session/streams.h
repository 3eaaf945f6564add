#pragma once

#include "agents/faults/faults.h"
#include "agents/session/session.h"
#include "agents/telemetry/sampler.h"

#include <map>

namespace fg {

/// A session for each stream, so that the workloads of a mix are prepared and run side by side.
class Streams : Immovable {
public:
    explicit Streams(Session::Send send);

    // As for one session.
    void handle(const wire::Request& request);
    Duration report();
    void abandon();
    void shutDown();
    /// Whether a run has started and is not over, or a fault is still to be undone.
    [[nodiscard]] bool isRunning() const;
    [[nodiscard]] bool isWatching() const { return sampler_.isWatching(); }
    [[nodiscard]] bool wantsToQuit() const { return quit_; }

private:
    Session& sessionOf(std::uint32_t stream);

    Session::Send send_;
    Faults faults_;
    Sampler sampler_;
    std::map<std::uint32_t, Session> sessions_;
    bool quit_ = false;
};

} // namespace fg

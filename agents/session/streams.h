#pragma once

#include "agents/session/session.h"

#include <map>

namespace fg {

/// A session for each stream, so that the workloads of a mix are prepared and run side by side.
class Streams : Immovable {
public:
    explicit Streams(Session::Send send) : send_(std::move(send)) {}

    // As for one session.
    void handle(const wire::Request& request);
    Duration report();
    void abandon();
    void shutDown();
    [[nodiscard]] bool wantsToQuit() const { return quit_; }

private:
    Session& sessionOf(std::uint32_t stream);

    Session::Send send_;
    std::map<std::uint32_t, Session> sessions_;
    bool quit_ = false;
};

} // namespace fg

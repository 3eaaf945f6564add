#pragma once

#include "agents/peers/peer_socket.h"
#include "workloads/job_link.h"

#include <poll.h>

#include <vector>

namespace fg {

/// One node's traffic in a ring all-reduce: it sends a chunk of its own to the next node, and after that only as much
/// as it has had from the previous one. Nothing is added up. It throws Error when a link is lost.
class Ring {
public:
    Ring(PeerSocket next, PeerSocket previous, RingShape shape);

    void begin();
    /// Adds what it waits for.
    void await(std::vector<pollfd>& waits) const;
    /// Moves a little in each direction. Gives the time since begin() when that was the last of it.
    std::optional<Duration> move();

private:
    [[nodiscard]] std::uint64_t sendable() const { return std::min(shape_.chunk + received_, shape_.sent) - sent_; }

    PeerSocket next_;
    PeerSocket previous_;
    RingShape shape_;
    std::string payload_;
    std::vector<char> room_;
    std::optional<Duration> began_;
    std::uint64_t sent_ = 0;
    std::uint64_t received_ = 0;
};

} // namespace fg

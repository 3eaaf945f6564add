#pragma once

#include "core/measure/quantity.h"

#include <cstdint>
#include <string>
#include <vector>

// How agents are linked to each other for one run, between Ready and Start. Being unable to link is no Failure: the
// prepared run stands, and can be started without.
namespace fg::wire {

/// Answered by Listening.
struct Listen {
    std::uint64_t id = 0;
    std::uint32_t stream = 0;
    /// Empty for the agent's choice.
    std::string interface;
    /// Its choice must not be loopback, since other nodes are elsewhere.
    bool beyondLoopback = false;
};
struct Listening {
    std::uint64_t id = 0;
    std::string interface;
    /// Numeric.
    std::string address;
    std::uint16_t port = 0;
    /// Why it does not.
    std::string problem;
};

inline constexpr std::size_t secretLength = 32;

/// One end of a connection between two agents.
struct PeerLink {
    /// What the other node is to this one. A node calls its parent in the tree and the next in the ring.
    enum class Role : std::uint8_t { Parent, Child, Next, Previous };

    Role role = Role::Parent;
    /// For messages.
    std::string host;
    std::string address;
    std::uint16_t port = 0;
    /// What this end shows, and what the other must. Each is random and serves once, so overhearing it is of no use.
    std::string ours;
    std::string theirs;

    [[nodiscard]] bool calls() const { return role == Role::Parent || role == Role::Next; }
};
/// Answered by Joined. Without links, it undoes Listen and any earlier Join.
struct Join {
    std::uint64_t id = 0;
    std::uint32_t stream = 0;
    std::vector<PeerLink> links;
    std::uint64_t nodes = 1;
    /// Of each step's collective.
    std::uint64_t payload = 0;
    /// How long a link may be down before it counts as lost.
    Duration patience{};
};
struct Joined {
    std::uint64_t id = 0;
    /// Why it has not.
    std::string problem;
};

} // namespace fg::wire

#pragma once

#include "agents/peers/peer_socket.h"
#include "workloads/job_link.h"

#include <poll.h>

#include <array>
#include <deque>
#include <functional>
#include <vector>

namespace fg {

/// One node of the tree in which votes are merged on their way up, and verdicts are passed down. Whatever the size of
/// the job, a node has only its few neighbours to serve. It throws Error when a link is lost or carries nonsense.
class Tree {
public:
    using OnVerdict = std::function<void(Round, Vote)>;

    /// The root has no parent.
    Tree(std::optional<PeerSocket> parent, std::vector<PeerSocket> children, OnVerdict onVerdict);

    void vote(Round round, Vote vote);
    /// Spreads a wait's number to all nodes, unless it is old news.
    void announceWait(std::uint64_t number);
    [[nodiscard]] std::uint64_t latestWait() const { return latestWait_; }

    /// Sends what it can, and adds what it waits for.
    void flush(std::vector<pollfd>& waits);
    /// `waits` begins with what flush() added.
    void receive(std::span<const pollfd> waits);

private:
    using Votes = std::array<std::deque<Vote>, roundKinds>;
    struct Neighbour {
        PeerSocket socket;
        std::string unread;
        std::string unsent;
        /// A child's, until all others have voted too.
        Votes votes;
    };

    [[nodiscard]] std::span<Neighbour> children() { return std::span(neighbours_).subspan(hasParent_ ? 1 : 0); }
    void take(Neighbour& from, std::string_view frame);
    void merge(std::size_t kind);
    void decide(std::size_t kind, Vote verdict);

    bool hasParent_;
    /// The parent first.
    std::vector<Neighbour> neighbours_;
    OnVerdict onVerdict_;
    Votes own_;
    /// Votes that went up and have had no verdict.
    std::array<std::size_t, roundKinds> open_{};
    std::uint64_t latestWait_ = 0;
};

} // namespace fg

#include "agents/peers/peers.h"

#include "agents/peers/handshake.h"
#include "agents/peers/ring.h"
#include "agents/peers/tree.h"

namespace fg {
namespace {

using Role = wire::PeerLink::Role;

/// A peer hangs up when its run is over, which by its own clock may be this much sooner.
Duration graceAt(RunTime time)
{
    return 1s + (std::max(time, 0ns) / 5000);
}

std::vector<PeerSocket> socketsOf(Role role, const wire::Join& join, std::span<Descriptor> sockets)
{
    std::vector<PeerSocket> found;
    for (std::size_t at = 0; at < join.links.size(); ++at) {
        if (join.links[at].role == role) {
            found.emplace_back(std::move(sockets[at]), join.links[at].host, join.patience);
        }
    }
    return found;
}

std::optional<PeerSocket> socketOf(Role role, const wire::Join& join, std::span<Descriptor> sockets)
{
    std::vector<PeerSocket> found = socketsOf(role, join, sockets);
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::optional<Ring> ringOf(const wire::Join& join, std::span<Descriptor> sockets)
{
    std::optional<PeerSocket> next = socketOf(Role::Next, join, sockets);
    std::optional<PeerSocket> previous = socketOf(Role::Previous, join, sockets);
    if (!next || !previous || join.nodes < 2) {
        return std::nullopt;
    }
    return Ring(std::move(*next), std::move(*previous), {Bytes{join.payload}, join.nodes});
}

/// Waits for something to do, and does it.
void turn(Post& post, Tree& tree, std::optional<Ring>& ring, std::vector<pollfd>& waits)
{
    waits.clear();
    tree.flush(waits);
    if (ring) {
        ring->await(waits);
    }
    waits.push_back({post.bell(), POLLIN, 0});
    poll(waits.data(), waits.size(), -1);

    tree.receive(waits);
    if (waits.back().revents != 0) {
        for (const auto& [round, vote] : post.takeVotes()) {
            tree.vote(round, vote);
        }
    }
    tree.announceWait(post.latestWait());
    if (tree.latestWait() > post.latestWait()) {
        post.noteWait(tree.latestWait());
    }
    if (const std::optional<Duration> took = ring ? ring->move() : std::nullopt) {
        tree.vote(Round::Exchange, {*took, post.timeAt(monotonicNow())});
    }
}

} // namespace

Peers::Peers(Port port, wire::Join join, std::shared_ptr<Post> post)
    : join_(std::move(join)),
      post_(std::move(post)),
      thread_([this, own = std::move(port)](const std::stop_token& stop) mutable { run(std::move(own), stop); })
{
}

void Peers::run(Port port, const std::stop_token& stop)
{
    try {
        std::vector<Descriptor> sockets = shakeHands(Port(std::move(port)), join_.links, stop);
        serve(std::move(sockets), stop);
    } catch (const std::exception& error) {
        const std::scoped_lock lock(mutex_);
        answer_ = {join_.id, error.what()};
    }
}

void Peers::serve(std::vector<Descriptor> sockets, const std::stop_token& stop)
{
    std::optional<Ring> ring = ringOf(join_, sockets);
    Tree tree(socketOf(Role::Parent, join_, sockets), socketsOf(Role::Child, join_, sockets),
              [&](Round round, Vote verdict) {
                  post_->deliver(round, verdict);
                  if (round == Round::Start && ring) {
                      ring->begin();
                  }
              });
    {
        const std::scoped_lock lock(mutex_);
        answer_ = {join_.id};
        linked_ = true;
    }
    const std::stop_callback wake(stop, [&] { post_->ring(); });
    try {
        for (std::vector<pollfd> waits; !stop.stop_requested();) {
            turn(*post_, tree, ring, waits);
        }
    } catch (const std::exception& error) {
        noteLoss(error.what());
    }
    // The other links stay up until the run is over, or every node would report a loss and hide where it began.
    for (pollfd bell{post_->bell(), POLLIN, 0}; !stop.stop_requested(); post_->takeVotes()) {
        poll(&bell, 1, -1);
    }
}

void Peers::noteLoss(std::string cause)
{
    const std::scoped_lock lock(mutex_);
    loss_ = std::move(cause);
    lostAt_ = monotonicNow();
}

std::optional<wire::Joined> Peers::takeAnswer()
{
    const std::scoped_lock lock(mutex_);
    return std::exchange(answer_, std::nullopt);
}

bool Peers::isLinked() const
{
    const std::scoped_lock lock(mutex_);
    return linked_;
}

std::string Peers::trouble(RunTime end) const
{
    const std::scoped_lock lock(mutex_);
    const RunTime lost = post_->timeAt(lostAt_);
    return std::min(end, post_->timeAt(monotonicNow())) > lost + graceAt(lost) ? loss_ : "";
}

} // namespace fg

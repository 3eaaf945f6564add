#include "agents/peers/tree.h"

#include <endian.h>

#include <algorithm>
#include <cstring>

namespace fg {
namespace {

/// A frame is its kind, which is a Round or this, and two numbers.
constexpr std::size_t waitKind = roundKinds;
constexpr std::size_t frameSize = 1 + (2 * sizeof(std::uint64_t));
/// No plan prefetches more batches, and no run is as long.
constexpr std::size_t mostAhead = 300'000;
constexpr Duration farthest = 24h * 400;

void append(std::string& bytes, std::size_t kind, Vote vote)
{
    bytes += static_cast<char>(kind);
    for (const Duration figure : {vote.amount, vote.at}) {
        const std::uint64_t word = htole64(figure.count());
        bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
    }
}

Duration figureAt(std::string_view frame, std::size_t index)
{
    std::uint64_t word = 0;
    std::memcpy(&word, &frame[1 + (index * sizeof word)], sizeof word);
    return Duration(static_cast<std::int64_t>(le64toh(word)));
}

} // namespace

Tree::Tree(std::optional<PeerSocket> parent, std::vector<PeerSocket> children, OnVerdict onVerdict)
    : hasParent_(parent.has_value()), onVerdict_(std::move(onVerdict))
{
    neighbours_.reserve(children.size() + 1);
    if (parent) {
        neighbours_.push_back({std::move(*parent)});
    }
    for (PeerSocket& child : children) {
        neighbours_.push_back({std::move(child)});
    }
}

void Tree::vote(Round round, Vote vote)
{
    const auto kind = static_cast<std::size_t>(round);
    own_[kind].push_back(vote);
    merge(kind);
}

void Tree::announceWait(std::uint64_t number)
{
    if (number > latestWait_) {
        latestWait_ = number;
        for (Neighbour& neighbour : neighbours_) {
            append(neighbour.unsent, waitKind, {Duration(number)});
        }
    }
}

void Tree::merge(std::size_t kind)
{
    const auto hasVoted = [&](const Neighbour& child) { return !child.votes[kind].empty(); };
    while (!own_[kind].empty() && std::ranges::all_of(children(), hasVoted)) {
        Vote latest = own_[kind].front();
        own_[kind].pop_front();
        for (Neighbour& child : children()) {
            const Vote& vote = child.votes[kind].front();
            latest = {std::max(latest.amount, vote.amount), std::max(latest.at, vote.at)};
            child.votes[kind].pop_front();
        }
        if (hasParent_) {
            append(neighbours_.front().unsent, kind, latest);
            ++open_[kind];
        } else {
            decide(kind, latest);
        }
    }
}

void Tree::decide(std::size_t kind, Vote verdict)
{
    for (Neighbour& child : children()) {
        append(child.unsent, kind, verdict);
    }
    onVerdict_(static_cast<Round>(kind), verdict);
}

void Tree::flush(std::vector<pollfd>& waits)
{
    for (Neighbour& neighbour : neighbours_) {
        if (!neighbour.unsent.empty()) {
            neighbour.unsent.erase(0, neighbour.socket.send(neighbour.unsent));
        }
        if (neighbour.unsent.size() > 2 * mostAhead * frameSize) {
            neighbour.socket.lose("it stopped reading");
        }
        waits.push_back(
            {neighbour.socket.fd(), static_cast<short>(POLLIN | (neighbour.unsent.empty() ? 0 : POLLOUT)), 0});
    }
}

void Tree::receive(std::span<const pollfd> waits)
{
    std::array<char, 4096> room{};
    for (std::size_t at = 0; at < neighbours_.size(); ++at) {
        Neighbour& neighbour = neighbours_[at];
        if ((waits[at].revents & ~POLLOUT) == 0) {
            continue;
        }
        neighbour.unread.append(room.data(), neighbour.socket.receive(room));
        std::string_view rest = neighbour.unread;
        for (; rest.size() >= frameSize; rest.remove_prefix(frameSize)) {
            take(neighbour, rest.substr(0, frameSize));
        }
        neighbour.unread.erase(0, neighbour.unread.size() - rest.size());
    }
}

void Tree::take(Neighbour& from, std::string_view frame)
{
    const std::size_t kind = static_cast<unsigned char>(frame.front());
    const Vote vote{figureAt(frame, 0), figureAt(frame, 1)};
    const bool inRange = std::min(vote.amount, vote.at) > -farthest && std::max(vote.amount, vote.at) < farthest;
    const bool fromParent = hasParent_ && &from == &neighbours_.front();
    if (kind == waitKind && inRange) {
        announceWait(std::max<std::int64_t>(vote.amount.count(), 0));
    } else if (kind >= roundKinds || !inRange ||
               (fromParent ? open_[kind] == 0 : from.votes[kind].size() > mostAhead)) {
        from.socket.lose("it sent nonsense");
    } else if (fromParent) {
        --open_[kind];
        decide(kind, vote);
    } else {
        from.votes[kind].push_back(vote);
        merge(kind);
    }
}

} // namespace fg

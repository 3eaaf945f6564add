#include "agents/peers/ring.h"

#include "core/measure/hash.h"
#include "core/measure/random.h"

#include <sys/socket.h>

#include <algorithm>

namespace fg {
namespace {

/// Small enough that votes, which the same thread serves, do not wait long.
constexpr std::size_t mostAtOnce = 256 * kib;

} // namespace

Ring::Ring(PeerSocket next, PeerSocket previous, RingShape shape)
    : next_(std::move(next)), previous_(std::move(previous)), shape_(shape), payload_(mostAtOnce, 0), room_(mostAtOnce)
{
    // So that no tunnel on the way can compress it.
    Random random(randomWord());
    std::ranges::generate(payload_, [&] { return static_cast<char>(random.next() >> 56U); });
}

void Ring::begin()
{
    began_ = monotonicNow();
    sent_ = 0;
    received_ = 0;
}

void Ring::await(std::vector<pollfd>& waits) const
{
    if (began_ && sendable() > 0) {
        waits.push_back({next_.fd(), POLLOUT, 0});
    }
    if (began_ && received_ < shape_.sent) {
        waits.push_back({previous_.fd(), POLLIN, 0});
    }
}

std::optional<Duration> Ring::move()
{
    if (!began_) {
        return std::nullopt;
    }
    if (received_ < shape_.sent) {
        // The kernel drops it without a copy.
        received_ +=
            previous_.receive(std::span(room_).first(std::min(mostAtOnce, shape_.sent - received_)), MSG_TRUNC);
    }
    if (sendable() > 0) {
        sent_ += next_.send(std::string_view(payload_).substr(0, sendable()));
    }
    if (std::min(sent_, received_) < shape_.sent) {
        return std::nullopt;
    }
    return monotonicNow() - *std::exchange(began_, std::nullopt);
}

} // namespace fg

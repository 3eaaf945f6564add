#include "agents/peers/handshake.h"

#include "core/measure/error.h"
#include "core/measure/units.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace fg {
namespace {

/// With more, the oldest is dropped. Should that have been a peer, it calls again.
constexpr std::size_t mostUnproven = 64;
/// Between two calls to one peer, and two looks for a stop.
constexpr Duration pause = 20ms;

/// In the same time wherever they differ.
bool isSecret(std::string_view shown, std::string_view secret)
{
    if (shown.size() != secret.size()) {
        return false;
    }
    unsigned difference = 0;
    for (std::size_t at = 0; at < shown.size(); ++at) {
        difference |= static_cast<unsigned char>(shown[at] ^ secret[at]);
    }
    return difference == 0;
}

/// A connection whose other end has yet to prove itself.
struct Unproven {
    Descriptor socket;
    std::string shown;

    /// It reads no further than the secret, and closes when the other end has.
    bool hasShownAll()
    {
        std::array<char, wire::secretLength> bytes{};
        const ssize_t got = recv(socket.get(), bytes.data(), bytes.size() - shown.size(), 0);
        if (got > 0) {
            shown.append(bytes.data(), got);
        } else if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
            *this = {};
        }
        return shown.size() == wire::secretLength;
    }
    [[nodiscard]] bool show(std::string_view secret) const
    {
        return send(socket.get(), secret.data(), secret.size(), MSG_NOSIGNAL) == std::ssize(secret);
    }
};

struct Attempt {
    const wire::PeerLink* link = nullptr;
    Descriptor proven;
    // Of a call.
    Unproven call;
    bool hasShown = false;
    Duration calledAt{};
    /// Why it was given up.
    std::string problem;

    [[nodiscard]] bool isOver() const { return proven || !problem.empty(); }
};

void advanceCall(Attempt& attempt, const Port& port)
{
    Unproven& call = attempt.call;
    if (!call.socket && monotonicNow() >= attempt.calledAt + pause) {
        call.socket = port.call(attempt.link->address, attempt.link->port);
        attempt.problem = call.socket ? "" : systemMessage(errno);
        attempt.hasShown = false;
        attempt.calledAt = monotonicNow();
    }
    if (call.socket && !attempt.hasShown) {
        attempt.hasShown = call.show(attempt.link->ours);
        if (!attempt.hasShown && errno != EAGAIN) {
            // A reset is what a peer with too many callers gives.
            attempt.problem = errno == ECONNRESET || errno == EPIPE ? "" : systemMessage(errno);
            call = {};
        }
    } else if (call.socket && call.hasShownAll()) {
        if (isSecret(call.shown, attempt.link->theirs)) {
            attempt.proven = std::move(call.socket);
        } else {
            attempt.problem = "something else answered";
        }
        call = {};
    }
}

void hearCaller(Unproven& caller, std::span<Attempt> attempts)
{
    if (!caller.hasShownAll()) {
        return;
    }
    for (Attempt& attempt : attempts) {
        if (!attempt.link->calls() && !attempt.proven && isSecret(caller.shown, attempt.link->theirs) &&
            caller.show(attempt.link->ours)) {
            attempt.proven = std::move(caller.socket);
            break;
        }
    }
    caller = {};
}

void takeCalls(const Port& port, std::vector<Unproven>& callers, std::span<Attempt> attempts)
{
    // No more at once than can be kept, so that each is heard before it is dropped.
    for (std::size_t taken = 0; taken < mostUnproven; ++taken) {
        Descriptor socket(accept4(port.listener(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
        if (!socket) {
            break;
        }
        callers.push_back({std::move(socket)});
    }
    for (Unproven& caller : callers) {
        hearCaller(caller, attempts);
    }
    std::erase_if(callers, [](const Unproven& caller) { return !caller.socket; });
    callers.erase(callers.begin(), callers.end() - std::min<std::ptrdiff_t>(std::ssize(callers), mostUnproven));
}

void awaitNews(const Port& port, std::span<const Unproven> callers, std::span<const Attempt> attempts)
{
    std::vector<pollfd> waits{{port.listener(), POLLIN, 0}};
    for (const Unproven& caller : callers) {
        waits.push_back({caller.socket.get(), POLLIN, 0});
    }
    for (const Attempt& attempt : attempts) {
        waits.push_back({attempt.call.socket.get(), static_cast<short>(attempt.hasShown ? POLLIN : POLLOUT), 0});
    }
    poll(waits.data(), waits.size(), pause / 1ms);
}

/// A call that failed says more than one that never came, so it goes first.
void requireAll(const Port& port, std::span<const Attempt> attempts)
{
    for (const bool calls : {true, false}) {
        for (const Attempt& attempt : attempts) {
            if (attempt.proven || attempt.link->calls() != calls) {
                continue;
            }
            const std::string silence =
                fmt::format("{} within {}", calls ? "no answer" : "no call", spell(linkingTime));
            throw Error(fmt::format("{} {} on {} ({})", calls ? "could not reach" : "was not reached by",
                                    attempt.link->host, port.address().interface,
                                    attempt.problem.empty() ? silence : attempt.problem));
        }
    }
}

} // namespace

std::vector<Descriptor> shakeHands(const Port& port, std::span<const wire::PeerLink> links, const std::stop_token& stop)
{
    std::vector<Attempt> attempts(links.size());
    for (std::size_t at = 0; at < links.size(); ++at) {
        attempts[at].link = &links[at];
    }
    std::vector<Unproven> callers;
    // It goes on after a failed call, or those who call this node would fail too and hide where the fault is.
    for (const Duration deadline = monotonicNow() + linkingTime; monotonicNow() < deadline;) {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        for (Attempt& attempt : attempts) {
            if (attempt.link->calls() && !attempt.isOver()) {
                advanceCall(attempt, port);
            }
        }
        takeCalls(port, callers, attempts);
        if (std::ranges::all_of(attempts, &Attempt::isOver)) {
            break;
        }
        awaitNews(port, callers, attempts);
    }
    requireAll(port, attempts);
    std::vector<Descriptor> sockets(attempts.size());
    std::ranges::transform(attempts, sockets.begin(), [](Attempt& attempt) { return std::move(attempt.proven); });
    return sockets;
}

} // namespace fg

#include "core/remote/multiplexer.h"

#include "core/measure/text.h"

#include <libssh/server.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <limits>

namespace fg::remote {
namespace {

constexpr Duration tickLength = 1s;
constexpr std::uint64_t sessionKey = 0;
constexpr std::uint64_t wakeUpKey = std::numeric_limits<std::uint64_t>::max();

bool watch(const Descriptor& epoll, int operation, int descriptor, std::uint32_t events, std::uint64_t key)
{
    epoll_event event{.events = events, .data = {.u64 = key}};
    return ::epoll_ctl(epoll.get(), operation, descriptor, &event) == 0;
}

/// sshd holds small packets back until its last is acknowledged, which Linux puts off for 40 ms. That would delay the
/// answers of all nodes but the first, and set their clocks 20 ms off.
void acknowledgeNow(int socket)
{
    const int yes = 1;
    ::setsockopt(socket, IPPROTO_TCP, TCP_QUICKACK, &yes, sizeof yes);
}

/// Takes `lead` and the number after it off `text`.
template <typename Number>
bool takeNumber(std::string_view& text, std::string_view lead, Number& number)
{
    const std::size_t at = text.find(lead);
    if (at == std::string_view::npos) {
        return false;
    }
    const auto [end, error] = std::from_chars(text.data() + at + lead.size(), text.data() + text.size(), number);
    text.remove_prefix(end - text.data());
    return error == std::errc();
}

std::optional<std::pair<std::uint64_t, Refusal>> readRefusal(std::string_view line)
{
    std::uint64_t channel = 0;
    Refusal refusal;
    if (!takeNumber(line, "Channel opening failure: channel ", channel) ||
        !takeNumber(line, " error (", refusal.code) || !line.starts_with(')')) {
        return std::nullopt;
    }
    refusal.words = replaceAll(printable(trim(line.substr(1)), 200), "\n", " ");
    return std::pair(channel, std::move(refusal));
}

} // namespace

Multiplexer::Multiplexer(std::unique_ptr<SshSession> session, int wakeUp)
    : session_(std::move(session)),
      event_(ssh_event_new(), ssh_event_free),
      epoll_(::epoll_create1(EPOLL_CLOEXEC)),
      wakeUp_(wakeUp)
{
    if (!watch(epoll_, EPOLL_CTL_ADD, wakeUp_, EPOLLIN, wakeUpKey)) {
        throw Error(systemMessage(errno));
    }
    session_->stopBlocking();
    ssh_set_counters(session_->get(), &traffic_, nullptr);
    ssh_event_add_session(event_.get(), session_->get());
    watchSession(EPOLL_CTL_ADD);
    // A session keeps only its last error, and refusals can come together. The log, which is this thread's, has all.
    ssh_set_log_userdata(this);
    ssh_set_log_callback(onLog);
    ssh_set_log_level(SSH_LOG_WARNING);
}

Multiplexer::~Multiplexer()
{
    ssh_set_log_level(SSH_LOG_NOLOG);
    tunnels_.clear();
    ssh_event_remove_session(event_.get(), session_->get());
}

void Multiplexer::add(TunnelOrder order)
{
    const std::uint64_t key = ++lastKey_;
    if (!watch(epoll_, EPOLL_CTL_ADD, order.socket.get(), EPOLLIN | EPOLLOUT | EPOLLET, key)) {
        order.answer.set_value(Refusal{.words = "feedgauge cannot watch one more socket: " + systemMessage(errno)});
        return;
    }
    tunnels_.try_emplace(key, session_->get(), std::move(order), [this, key] { stir(key); });
    opening_.insert(key);
    busy_ = true;
}

bool Multiplexer::turn()
{
    const std::uint64_t before = traffic_.in_bytes + traffic_.out_bytes;
    wait();
    ssh_event_dopoll(event_.get(), 0);
    const bool ticked = tick();
    settleOpenings(ticked);
    pump();
    // Any call may have taken packets in, for a tunnel that had already had its turn.
    busy_ = traffic_.in_bytes + traffic_.out_bytes != before;
    if (busy_) {
        acknowledgeNow(ssh_get_fd(session_->get()));
    }
    return session_->isUp() && silence() < wire::silenceLimit;
}

Duration Multiplexer::silence() const
{
    return silentTicks_ * tickLength;
}

void Multiplexer::watchSession(int operation) const
{
    const bool writing = (ssh_get_poll_flags(session_->get()) & SSH_WRITE_PENDING) != 0;
    watch(epoll_, operation, ssh_get_fd(session_->get()), EPOLLIN | (writing ? EPOLLOUT : 0U), sessionKey);
}

void Multiplexer::wait()
{
    watchSession(EPOLL_CTL_MOD);
    const Duration left = busy_ ? Duration::zero() : std::max(nextTick_ - monotonicNow(), Duration::zero());
    std::array<epoll_event, 64> events{};
    const int count = ::epoll_wait(epoll_.get(), events.data(), events.size(),
                                   static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(left).count()));
    for (int at = 0; at < count; ++at) {
        std::uint64_t key = events.at(at).data.u64;
        if (key == wakeUpKey) {
            ::eventfd_read(wakeUp_, &key);
        } else if (const auto found = tunnels_.find(key); found != tunnels_.end()) {
            if ((events.at(at).events & EPOLLHUP) != 0) {
                found->second.hangUp();
            }
            stir(key);
        }
    }
}

bool Multiplexer::tick()
{
    if (monotonicNow() < nextTick_) {
        return false;
    }
    nextTick_ = monotonicNow() + tickLength;
    silentTicks_ = std::exchange(receivedAtTick_, traffic_.in_bytes) == traffic_.in_bytes ? silentTicks_ + 1 : 0;
    if (silentTicks_ > 0) {
        // Without blocking, the first call may only collect the answer to the last one.
        ssh_send_keepalive(session_->get());
        ssh_send_keepalive(session_->get());
    }
    return true;
}

void Multiplexer::settleOpenings(bool thorough)
{
    // Until a pass brings no further refusal, so that each one heard belongs to a tunnel that has noticed it.
    for (std::optional<std::size_t> heard; heard != refusals_.size();) {
        heard = refusals_.size();
        for (const std::uint64_t key : opening_) {
            tunnels_.at(key).advance(thorough || *heard > 0);
        }
    }
    if (!session_->isUp()) {
        return;
    }
    std::vector<std::uint64_t> refused;
    std::erase_if(opening_, [&](std::uint64_t key) {
        Tunnel& tunnel = tunnels_.at(key);
        switch (tunnel.stage()) {
        case Tunnel::Stage::Open:
            tunnel.answer(std::nullopt);
            stir(key);
            return true;
        case Tunnel::Stage::Refused:
            refused.push_back(key);
            return true;
        case Tunnel::Stage::CommandRefused:
            tunnel.answer(Refusal{.words = "the command was refused"});
            stir(key);
            return true;
        default:
            return false;
        }
    });
    refuse(refused);
}

void Multiplexer::refuse(const std::vector<std::uint64_t>& keys)
{
    std::map<std::uint64_t, Refusal> heard = std::exchange(refusals_, {});
    // Later versions of libssh keep their errors out of the log.
    if (const auto last = keys.size() == 1 ? readRefusal(session_->failure()) : std::nullopt) {
        heard.insert(*last);
    }
    auto next = heard.begin();
    for (const std::uint64_t key : keys) {
        tunnels_.at(key).answer(heard.size() == keys.size() ? (next++)->second : Refusal{.words = "no reason given"});
        tunnels_.erase(key);
    }
}

void Multiplexer::pump()
{
    std::vector<std::uint64_t> sent;
    for (const std::uint64_t key : std::exchange(queue_, {})) {
        queued_.erase(key);
        const auto found = tunnels_.find(key);
        if (found == tunnels_.end() || opening_.contains(key)) {
            continue;
        }
        switch (found->second.stage() == Tunnel::Stage::Open ? found->second.pump() : Tunnel::Flow::Done) {
        case Tunnel::Flow::Idle:
            break;
        case Tunnel::Flow::Sent:
            sent.push_back(key);
            break;
        case Tunnel::Flow::Blocked:
            stir(key);
            break;
        case Tunnel::Flow::Done:
            tunnels_.erase(found);
            break;
        }
    }
    for (const std::uint64_t key : sent) {
        stir(key);
    }
}

void Multiplexer::stir(std::uint64_t key)
{
    if (queued_.insert(key).second) {
        queue_.push_back(key);
    }
}

void Multiplexer::onLog(int /*priority*/, const char* /*function*/, const char* line, void* self)
{
    if (auto refusal = readRefusal(line)) {
        static_cast<Multiplexer*>(self)->refusals_.insert(std::move(*refusal));
    }
}

} // namespace fg::remote

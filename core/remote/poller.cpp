#include "core/remote/poller.h"

#include "core/measure/error.h"

#include <fmt/core.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <limits>

namespace fg::remote {
namespace {

constexpr std::uint64_t wakeUpKey = std::numeric_limits<std::uint64_t>::max();

[[noreturn]] void failToWatch()
{
    throw Error(fmt::format("cannot watch the connection: {}. Close other programs, or raise `ulimit -n`.",
                            systemMessage(errno)));
}

} // namespace

Poller::Poller() : epoll_(::epoll_create1(EPOLL_CLOEXEC)), wakeUp_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))
{
    epoll_event event{.events = EPOLLIN, .data = {.u64 = wakeUpKey}};
    if (!epoll_ || !wakeUp_ || ::epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, wakeUp_.get(), &event) != 0) {
        failToWatch();
    }
}

void Poller::watchOnce(std::size_t node, const Transport& transport) const
{
    epoll_event event{.events = EPOLLONESHOT | EPOLLIN | (transport.wantsToWrite() ? EPOLLOUT : 0U),
                      .data = {.u64 = node}};
    if (::epoll_ctl(epoll_.get(), EPOLL_CTL_MOD, transport.descriptor(), &event) != 0 &&
        ::epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, transport.descriptor(), &event) != 0) {
        failToWatch();
    }
}

std::vector<std::size_t> Poller::wait(Duration timeout) const
{
    std::array<epoll_event, 64> events{};
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(std::max(timeout, Duration::zero()));
    const int count = ::epoll_wait(epoll_.get(), events.data(), events.size(), static_cast<int>(milliseconds.count()));
    std::vector<std::size_t> ready;
    for (int at = 0; at < count; ++at) {
        if (std::uint64_t key = events.at(at).data.u64; key == wakeUpKey) {
            ::eventfd_read(wakeUp_.get(), &key);
        } else {
            ready.push_back(key);
        }
    }
    return ready;
}

void Poller::wake() const
{
    ::eventfd_write(wakeUp_.get(), 1);
}

void leaveSignalsToOtherThreads()
{
    sigset_t signals;
    ::sigemptyset(&signals);
    for (const int number : {SIGPIPE, SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGWINCH, SIGCONT}) {
        ::sigaddset(&signals, number);
    }
    ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

} // namespace fg::remote

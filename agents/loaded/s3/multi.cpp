#include "agents/loaded/s3/multi.h"

#include "agents/engines/engine.h"
#include "core/measure/error.h"

#include <poll.h>
#include <sys/epoll.h>

#include <array>
#include <cerrno>

namespace fg {
namespace {

int waitForEvents(int epoll, std::span<epoll_event> events, Duration until)
{
    const Duration left = until - monotonicNow();
    // epoll counts in milliseconds, which is too coarse for requests that are due at a set time.
    if (left > 0ns && left < 2ms) {
        pollfd any{.fd = epoll, .events = POLLIN};
        const timespec exactly = timeLeft(until);
        ::ppoll(&any, 1, &exactly, nullptr);
    }
    const int milliseconds = left < 2ms ? 0 : static_cast<int>(left / 1ms) - 1;
    return std::max(0, ::epoll_wait(epoll, events.data(), static_cast<int>(events.size()), milliseconds));
}

} // namespace

CurlMulti::CurlMulti(std::size_t connections, Ended ended)
    : curl_(curl::api()), ended_(std::move(ended)), epoll_(::epoll_create1(EPOLL_CLOEXEC))
{
    multi_ = epoll_ ? curl_.multiInit() : nullptr;
    if (multi_ == nullptr) {
        throw Error("cannot set up connections: " + systemMessage(errno) + ". Raise the limit of open files.");
    }
    const curl::SocketCallback onSocket = [](void*, int socket, int what, void* self, void*) {
        static_cast<CurlMulti*>(self)->watch(socket, what);
        return 0;
    };
    const curl::TimerCallback onTimer = [](void*, long milliseconds, void* self) {
        static_cast<CurlMulti*>(self)->timer_ = milliseconds < 0 ? never : monotonicNow() + (milliseconds * 1ms);
        return 0;
    };
    curl_.multiSetOption(multi_, curl::multiSocketFunction, onSocket);
    curl_.multiSetOption(multi_, curl::multiSocketData, this);
    curl_.multiSetOption(multi_, curl::multiTimerFunction, onTimer);
    curl_.multiSetOption(multi_, curl::multiTimerData, this);
    curl_.multiSetOption(multi_, curl::multiMaxConnects, static_cast<long>(connections));
}

CurlMulti::~CurlMulti()
{
    curl_.multiCleanup(multi_);
}

void CurlMulti::add(void* easy)
{
    if (curl_.multiAdd(multi_, easy) != 0) {
        throw Error("libcurl cannot take another request. Lower the number in flight.");
    }
    timer_ = 0ns;
}

void CurlMulti::remove(void* easy)
{
    curl_.multiRemove(multi_, easy);
}

void CurlMulti::watch(int socket, int what) const
{
    epoll_event event{.events =
                          ((what & curl::pollIn) != 0 ? EPOLLIN : 0U) | ((what & curl::pollOut) != 0 ? EPOLLOUT : 0U),
                      .data = {.fd = socket}};
    if (what == curl::pollRemove) {
        ::epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, socket, &event);
    } else if (::epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, socket, &event) != 0) {
        ::epoll_ctl(epoll_.get(), EPOLL_CTL_MOD, socket, &event);
    }
}

/// Whether something has ended.
bool CurlMulti::act(int socket, int events)
{
    int count = 0;
    curl_.multiSocketAction(multi_, socket, events, &count);
    bool anyEnded = false;
    while (const curl::Message* message = curl_.multiInfoRead(multi_, &count)) {
        if (const curl::Message news = *message; news.kind == curl::messageDone) {
            void* owner = nullptr;
            curl_.easyGetInfo(news.easy, curl::infoPrivate, &owner);
            remove(news.easy);
            ended_(owner, news.data.result);
            anyEnded = true;
        }
    }
    return anyEnded;
}

bool CurlMulti::actOnTimer()
{
    if (timer_ > monotonicNow()) {
        return false;
    }
    timer_ = never;
    return act(curl::socketTimeout, 0);
}

void CurlMulti::turn(Duration until)
{
    const bool anyEnded = actOnTimer();
    std::array<epoll_event, 64> events;
    const int count = waitForEvents(epoll_.get(), events, anyEnded ? 0ns : std::min(until, timer_));
    for (const epoll_event& event : std::span(events).first(count)) {
        act(event.data.fd, ((event.events & (EPOLLIN | EPOLLHUP)) != 0 ? curl::selectIn : 0) |
                               ((event.events & EPOLLOUT) != 0 ? curl::selectOut : 0) |
                               ((event.events & EPOLLERR) != 0 ? curl::selectError : 0));
    }
}

} // namespace fg

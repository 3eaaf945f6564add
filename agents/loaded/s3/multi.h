#pragma once

#include "agents/loaded/s3/curl_api.h"
#include "core/measure/descriptor.h"
#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <functional>

namespace fg {

/// libcurl's pool of connections, driven by epoll, so that a turn costs only as much as has happened.
class CurlMulti : Immovable {
public:
    /// Gets a handle's owner and libcurl's code. The handle has been removed by then.
    using Ended = std::function<void(void* owner, int code)>;

    CurlMulti(std::size_t connections, Ended ended);
    /// No handle may be left in it.
    ~CurlMulti();

    void add(void* easy);
    void remove(void* easy);
    /// Does what is ready, or else waits once, at most until the clock reads `until`.
    void turn(Duration until);

private:
    void watch(int socket, int what) const;
    bool act(int socket, int events);
    bool actOnTimer();

    const curl::Functions& curl_;
    Ended ended_;
    Descriptor epoll_;
    void* multi_ = nullptr;
    Duration timer_ = never;
};

} // namespace fg

#pragma once

#include "core/measure/descriptor.h"

#include <cstdint>

namespace fg::lab {

/// Listens on a free port of 127.0.0.1. Left alone, it is a server that takes connections and never speaks.
class Listener {
public:
    Listener();

    [[nodiscard]] int fd() const { return socket_.get(); }
    [[nodiscard]] std::uint16_t port() const { return port_; }

private:
    Descriptor socket_;
    std::uint16_t port_ = 0;
};

/// Holds a port of 127.0.0.1 on which connections are refused. Only a server that asks for this very port, with
/// SO_REUSEADDR, can have it, so tests that run side by side never race for one.
class ReservedPort {
public:
    ReservedPort();

    [[nodiscard]] std::uint16_t port() const { return port_; }

private:
    Descriptor socket_;
    std::uint16_t port_ = 0;
};

/// Empty if the connection is refused.
Descriptor connectToLoopback(std::uint16_t port);

} // namespace fg::lab

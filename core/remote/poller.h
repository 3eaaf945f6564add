#pragma once

#include "core/measure/descriptor.h"
#include "core/remote/transport.h"

#include <vector>

namespace fg::remote {

/// Waits on many transports, at a cost that does not grow with their number.
class Poller {
public:
    Poller();

    /// Has `wait` give `node` once, when the transport is next ready. A transport that is not watched again needs no
    /// removing, which suits libssh: it closes its socket when it likes.
    void watchOnce(std::size_t node, const Transport& transport) const;
    /// The nodes that are ready. It may be none, after `timeout` or `wake`.
    [[nodiscard]] std::vector<std::size_t> wait(Duration timeout) const;
    /// From any thread.
    void wake() const;

private:
    Descriptor epoll_;
    Descriptor wakeUp_;
};

/// For threads that call libssh, which takes an interrupted wait for a broken connection. SIGPIPE is blocked too.
void leaveSignalsToOtherThreads();

} // namespace fg::remote

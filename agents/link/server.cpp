#include "agents/link/server.h"

#include "agents/engines/engine.h"
#include "agents/link/socket.h"
#include "agents/probes/node.h"
#include "agents/session/streams.h"
#include "core/wire/frames.h"

#include <poll.h>

namespace fg {
namespace {

/// A workbench that lets this much pile up is no longer reading.
constexpr std::size_t mostUnsent = 8 * mib;

struct Connection {
    Descriptor socket;
    Duration lastHeard = monotonicNow();
    wire::FrameReader reader;
    wire::FrameWriter writer;
    std::string unsent;
};

class Server {
public:
    explicit Server(Descriptor listener) : listener_(std::move(listener)) {}

    void run()
    {
        while (!streams_.wantsToQuit() && (connection_ || monotonicNow() < deadline())) {
            const Duration reportDue = streams_.report();
            if (connection_ && (!writeSome(connection_->socket.get(), connection_->unsent) ||
                                connection_->unsent.size() > mostUnsent)) {
                hangUp();
            }
            waitUntil(std::min(reportDue, deadline()));
            admit();
            if (connection_ && (!receive(*connection_) || monotonicNow() > deadline())) {
                hangUp();
            }
        }
        listener_ = Descriptor();
        streams_.shutDown();
    }

private:
    [[nodiscard]] Duration deadline() const
    {
        return connection_ ? connection_->lastHeard + wire::silenceLimit : aloneSince_ + wire::linger;
    }

    void waitUntil(Duration until) const
    {
        std::array waits{pollfd{listener_.get(), POLLIN, 0}, pollfd{-1, POLLIN, 0}};
        if (connection_) {
            waits[1].fd = connection_->socket.get();
            waits[1].events = connection_->unsent.empty() ? POLLIN : POLLIN | POLLOUT;
        }
        const timespec left = timeLeft(until);
        ppoll(waits.data(), waits.size(), &left, nullptr);
    }

    /// A new connection replaces the old one, which may be dead without our knowing yet.
    void admit()
    {
        if (Descriptor socket = acceptOwner(listener_)) {
            hangUp();
            connection_.emplace(Connection{.socket = std::move(socket)});
            send(wire::Hello{wire::protocolVersion, nodeFacts()});
        }
    }

    bool receive(Connection& connection)
    {
        std::string bytes;
        const bool open = readSome(connection.socket.get(), bytes);
        connection.reader.feed(bytes);
        try {
            while (const std::optional<wire::Request> request = connection.reader.nextRequest()) {
                connection.lastHeard = monotonicNow();
                streams_.handle(*request);
            }
        } catch (const std::exception&) {
            return false;
        }
        return open;
    }

    void send(const wire::Report& report)
    {
        if (connection_) {
            connection_->unsent += connection_->writer.frame(report);
        }
    }

    /// Load that nobody records could only disturb the next measurement, so it stops with the link.
    void hangUp()
    {
        streams_.abandon();
        connection_.reset();
        aloneSince_ = monotonicNow();
    }

    Descriptor listener_;
    std::optional<Connection> connection_;
    Duration aloneSince_ = monotonicNow();
    Streams streams_{[this](const wire::Report& report) { send(report); }};
};

} // namespace

void serve(Descriptor listener)
{
    Server(std::move(listener)).run();
}

} // namespace fg

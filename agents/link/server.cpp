#include "agents/link/server.h"

#include "agents/engines/engine.h"
#include "agents/link/custody.h"
#include "agents/link/socket.h"
#include "agents/link/spool.h"
#include "agents/probes/node.h"
#include "agents/session/streams.h"
#include "core/wire/frames.h"

#include <poll.h>

#include <thread>

namespace fg {
namespace {

/// A workbench that lets this much pile up is no longer reading.
constexpr std::size_t mostUnsent = 8 * mib;
/// So much is taken from the spool at a time.
constexpr std::size_t portion = 128 * kib;
constexpr Duration longestTidying = 2min;

struct Connection {
    Descriptor socket;
    Duration lastHeard = monotonicNow();
    wire::FrameReader reader;
    wire::FrameWriter writer;
    std::string unsent;
    bool attached = false;
};

class Server {
public:
    explicit Server(Descriptor listener) : listener_(std::move(listener)) {}

    void run()
    {
        while (!streams_.wantsToQuit() && (connection_ || monotonicNow() < deadline())) {
            const Duration reportDue = streams_.report();
            if (connection_ && !transmit(*connection_)) {
                hangUp();
            }
            if (!connection_) {
                goOnAlone();
            }
            waitUntil(std::min({reportDue, deadline(), monotonicNow() + 1s}));
            admit(listener_);
            admit(aliasListener_);
            if (connection_ && (!receive(*connection_) || monotonicNow() > deadline())) {
                hangUp();
            }
        }
        listener_ = Descriptor();
        aliasListener_ = Descriptor();
        if (tidies_) {
            removeScratch();
        }
        streams_.shutDown();
    }

private:
    [[nodiscard]] Duration deadline() const
    {
        if (connection_) {
            return connection_->lastHeard + wire::silenceLimit;
        }
        return std::max(aloneSince_, lastBusy_) + (terms_.patience > 0s ? terms_.patience : wire::linger);
    }

    void waitUntil(Duration until) const
    {
        std::array waits{pollfd{listener_.get(), POLLIN, 0}, pollfd{aliasListener_.get(), POLLIN, 0},
                         pollfd{-1, POLLIN, 0}};
        if (connection_) {
            const bool behind = connection_->attached && next_ != spool_.end();
            waits[2].fd = connection_->socket.get();
            waits[2].events = connection_->unsent.empty() && !behind ? POLLIN : POLLIN | POLLOUT;
        }
        const timespec left = timeLeft(until);
        ppoll(waits.data(), waits.size(), &left, nullptr);
    }

    /// A new connection replaces the old one, which may be dead without our knowing yet.
    void admit(const Descriptor& listener)
    {
        if (Descriptor socket = listener ? acceptOwner(listener) : Descriptor()) {
            hangUp();
            aliasListener_ = Descriptor();
            busySign_ = Descriptor();
            connection_.emplace(Connection{.socket = std::move(socket)});
            wire::Standing standing = custody_.standing();
            standing.oldestReport = spool_.oldest().number;
            standing.reportsMade = spool_.end().number;
            standing.clock = monotonicNow();
            send(wire::Hello{wire::protocolVersion, nodeFacts(), std::move(standing)});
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
                if (const auto* terms = std::get_if<wire::Attach>(&*request); terms && !attach(connection, *terms)) {
                    return false;
                }
                handle(*request);
            }
        } catch (const std::exception&) {
            return false;
        }
        return open;
    }

    bool attach(Connection& connection, const wire::Attach& terms)
    {
        const std::optional<Spool::Mark> from = spool_.find(terms.from);
        if (!from) {
            return false;
        }
        next_ = *from;
        terms_ = terms;
        connection.attached = true;
        if (!custody_.standing().served && !raiseBusySign()) {
            send(wire::Crowded{});
        }
        return true;
    }

    void handle(const wire::Request& request)
    {
        custody_.note(request, spool_.end().number);
        if (const auto* ping = std::get_if<wire::Ping>(&request)) {
            send(wire::Pong{ping->sent, monotonicNow(), custody_.standing().requestsHeard});
        } else if (const auto* quit = std::get_if<wire::Quit>(&request)) {
            tidies_ = quit->tidy || (tidies_ && streams_.wantsToQuit());
        }
        streams_.handle(request);
    }

    void send(const wire::Report& report)
    {
        const std::string record = wire::encode(report);
        const bool passing = wire::isPassing(report);
        const bool inTurn = connection_ && connection_->attached && next_ == spool_.end();
        if (!passing) {
            spool_.add(record);
        }
        if (connection_ && (passing || inTurn)) {
            connection_->unsent += connection_->writer.frameEncoded(record);
            next_ = passing ? next_ : spool_.end();
        }
        if (std::holds_alternative<wire::Progress>(report)) {
            lastBusy_ = monotonicNow();
        }
        tasksEnded_ += std::holds_alternative<wire::Cleaned>(report) || std::holds_alternative<wire::Failure>(report);
    }

    bool transmit(Connection& connection)
    {
        while (connection.attached && next_ != spool_.end() && connection.unsent.size() < portion) {
            const std::optional<std::string> record = spool_.read(next_);
            if (!record) {
                return false;
            }
            connection.unsent += connection.writer.frameEncoded(*record);
        }
        return writeSome(connection.socket.get(), connection.unsent) && connection.unsent.size() <= mostUnsent;
    }

    void hangUp()
    {
        connection_.reset();
        aloneSince_ = monotonicNow();
        if (terms_.patience <= 0s) {
            streams_.abandon();
        }
    }

    void goOnAlone()
    {
        // Load that nobody can record any more could only disturb the next measurement.
        if (next_.number < spool_.oldest().number) {
            streams_.abandon();
        }
        lastBusy_ = streams_.isRunning() ? monotonicNow() : lastBusy_;
        // A server waits for as long as its clients do, though its watching disturbs nobody.
        aloneSince_ = streams_.isWatching() ? monotonicNow() : aloneSince_;
        if (terms_.patience <= 0s) {
            return;
        }
        if (!aliasListener_) {
            aliasListener_ = listenAs(terms_.alias);
        }
        if (monotonicNow() > lastBusy_ + 2s) {
            busySign_ = Descriptor();
        } else if (!busySign_) {
            busySign_ = raiseBusySign();
        }
    }

    /// A name that only one can hold, by which others see an agent that works without a workbench.
    [[nodiscard]] Descriptor raiseBusySign() const { return listenAs(terms_.alias + "-busy"); }

    void removeScratch()
    {
        streams_.abandon();
        tasksEnded_ = 0;
        for (const auto& [stream, target] : custody_.scratch()) {
            streams_.handle(wire::Clean{.target = target, .scratchOnly = true});
        }
        const Duration limit = monotonicNow() + longestTidying;
        while (tasksEnded_ < custody_.scratch().size() && monotonicNow() < limit) {
            streams_.report();
            std::this_thread::sleep_for(5ms);
        }
    }

    Descriptor listener_;
    Descriptor aliasListener_;
    Descriptor busySign_;
    std::optional<Connection> connection_;
    wire::Attach terms_;
    Custody custody_;
    Spool spool_{wire::spoolSize};
    /// The first report that no connection has taken.
    Spool::Mark next_;
    Duration aloneSince_ = monotonicNow();
    Duration lastBusy_{};
    /// Unless a workbench that has seen to it says otherwise.
    bool tidies_ = true;
    std::size_t tasksEnded_ = 0;
    Streams streams_{[this](const wire::Report& report) { send(report); }};
};

} // namespace

void serve(Descriptor listener)
{
    Server(std::move(listener)).run();
}

} // namespace fg

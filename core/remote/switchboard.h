#pragma once

#include "core/remote/event_queue.h"
#include "core/remote/ledger.h"
#include "core/remote/link.h"
#include "core/remote/poller.h"

#include <set>
#include <thread>

namespace fg::remote {

/// The one thread that serves all links. It runs while other nodes still connect, since an agent gives up a link
/// that falls silent. Any thread may call.
class Switchboard {
public:
    struct Options {
        /// How long agents get to close their links at the end.
        Duration farewell{};
        /// How long a node whose link is cut is waited for.
        Duration patience{};
        /// Asks for a new link to the node. It is called on the switchboard's thread.
        std::function<void(std::size_t node)> redial;
    };

    Switchboard(std::size_t nodes, Options options);

    /// Takes a link whose agent has greeted. A later one for the same node goes on where the last was cut.
    void adopt(std::size_t node, Link link, std::string alias);
    /// Keeps why a new link could not be made, and says whether one is still wanted.
    bool noteFailure(std::size_t node, std::string cause);
    void send(std::size_t node, const wire::Request& request);
    std::optional<NodeEvent> next(Duration timeout) { return events_.pop(timeout); }
    /// Tells agents to quit, and ends the thread. Gives the number that are out of reach, and so go on alone.
    std::size_t close();

private:
    /// What other threads leave for a node.
    struct Mailbox {
        std::optional<Link> newLink;
        std::string alias;
        std::vector<wire::Request> requests;
        std::string lastFailure;
        bool lost = false;
    };
    struct Line {
        std::optional<Link> link;
        std::optional<Ledger> ledger;
        /// Heartbeats since the last frame. Unlike a clock, they stand still while this process is suspended.
        int silentBeats = 0;
        /// Heartbeats since the link was found cut, until a report comes on another.
        std::optional<std::int64_t> cutBeats;
        /// Bytes read that no queued event accounts for yet.
        std::size_t unweighed = 0;
        bool held = false;
        /// It may still have a link, to an agent that has been told to quit.
        bool lost = false;
    };

    void run(const std::stop_token& stop);
    void turn(Duration timeout);
    std::vector<std::size_t> deliverMail();
    void connect(std::size_t node, Link link, std::string alias);
    void transmit(std::size_t node, const wire::Request& request);
    void serve(std::size_t node);
    void readReports(std::size_t node, Link& link);
    void beat();
    void noteOwnSilence();
    void disconnect(std::size_t node);
    void cut(std::size_t node, std::string cause);
    void stopWaiting(std::size_t node);
    void lose(std::size_t node, std::string message);
    void dismissAgents();
    [[nodiscard]] bool paused() const { return !closing_ && events_.full(); }

    Options options_;
    Poller poller_;
    EventQueue events_;

    std::mutex mutex_;
    std::vector<Mailbox> mailboxes_;
    std::set<std::size_t> withMail_;

    // The thread's own.
    std::vector<Line> lines_;
    /// Links that are not read until the queue has room, longest waiting first.
    std::deque<std::size_t> held_;
    std::size_t open_ = 0;
    std::size_t leftAlone_ = 0;
    bool closing_ = false;
    Duration lastBeat_ = monotonicNow();
    /// The last time that we sent nothing for so long that agents gave up: how long it was, and when it was noticed.
    Duration ownSilence_{};
    std::optional<Duration> ownSilenceEnded_;

    std::jthread thread_;
};

} // namespace fg::remote

#pragma once

#include "core/remote/event_queue.h"
#include "core/remote/link.h"
#include "core/remote/poller.h"

#include <set>
#include <thread>

namespace fg::remote {

/// The one thread that serves all links. It runs while other nodes still connect, since an agent gives up a link
/// that falls silent. Any thread may call.
class Switchboard {
public:
    /// On destruction, agents are told to quit and get up to `farewell` to close their links.
    Switchboard(std::size_t nodes, Duration farewell);

    void adopt(std::size_t node, Link link);
    void send(std::size_t node, const wire::Request& request);
    std::optional<NodeEvent> next(Duration timeout) { return events_.pop(timeout); }

private:
    /// What other threads leave for a node.
    struct Mailbox {
        std::optional<Link> newLink;
        wire::FrameWriter writer;
        std::string frames;
        bool lost = false;
    };
    struct Line {
        std::optional<Link> link;
        /// Heartbeats since the last frame. Unlike a clock, they stand still while this process is suspended.
        int silentBeats = 0;
        /// Bytes read that no queued event accounts for yet.
        std::size_t unweighed = 0;
        bool held = false;
    };

    void run(const std::stop_token& stop);
    void turn(Duration timeout);
    std::vector<std::size_t> deliverMail();
    void serve(std::size_t node);
    void readReports(std::size_t node, Link& link);
    void beat();
    void noteOwnSilence();
    void lose(std::size_t node, std::string message);
    void dismissAgents();
    [[nodiscard]] bool paused() const { return !closing_ && events_.full(); }

    Duration farewell_;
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
    bool closing_ = false;
    Duration lastBeat_ = monotonicNow();
    /// The last time that we sent nothing for so long that agents gave up: how long it was, and when it was noticed.
    Duration ownSilence_{};
    std::optional<Duration> ownSilenceEnded_;

    std::jthread thread_;
};

} // namespace fg::remote

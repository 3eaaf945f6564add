#pragma once

#include "core/wire/frames.h"

#include <deque>

namespace fg::remote {

/// The workbench's side of its conversation with one agent, over however many connections that takes. It gives the
/// frames to send, so that no request and no report is missed or comes twice.
class Ledger {
public:
    /// `standing` is from the agent's first greeting, and `terms` are for every connection.
    Ledger(const wire::Standing& standing, wire::Attach terms);

    /// Whether another connection could go on with it.
    [[nodiscard]] bool canResume() const { return first_.agent != 0 && terms_.patience > 0s; }
    /// Whether the agent holds an earlier workbench's run, of which nothing has been decided yet.
    [[nodiscard]] bool isUndecided() const { return !nextReport_ && !first_.run.empty(); }
    /// Whether it has been told to, so that the end of its link is no accident.
    [[nodiscard]] bool hasQuit() const { return quit_; }
    /// Why the conversation cannot go on with an agent that greets like this, and the next step. Empty when it can.
    [[nodiscard]] std::string objectionTo(const wire::Standing& standing) const;

    /// The first frames of a connection.
    std::string open(const wire::Standing& standing);
    /// An Attach, as the first request, takes over from its `from`. Any other ends the earlier workbench's work.
    std::string send(const wire::Request& request);
    void receive(const wire::Report& report);

private:
    std::string attach(std::uint64_t from);
    std::string startAfresh();
    void confirm(std::uint64_t heard);

    wire::Standing first_;
    wire::Attach terms_;
    wire::FrameWriter writer_;
    std::optional<std::uint64_t> nextReport_;
    /// The requests that the agent is known to have heard, and those after them.
    std::uint64_t confirmed_;
    std::deque<wire::Request> unconfirmed_;
    bool quit_ = false;
};

} // namespace fg::remote

#include "core/remote/switchboard.h"

#include "core/measure/error.h"
#include "core/measure/units.h"

#include <fmt/core.h>

namespace fg::remote {
namespace {

bool isHeartbeat(const wire::Report& report)
{
    const auto* pong = std::get_if<wire::Pong>(&report);
    return pong != nullptr && pong->sent == Duration::zero();
}

} // namespace

Switchboard::Switchboard(std::size_t nodes, Duration farewell)
    : farewell_(farewell),
      events_([this] { poller_.wake(); }),
      mailboxes_(nodes),
      lines_(nodes),
      thread_([this](const std::stop_token& stop) { run(stop); })
{
}

void Switchboard::adopt(std::size_t node, Link link)
{
    {
        const std::scoped_lock lock(mutex_);
        mailboxes_.at(node).newLink = std::move(link);
        withMail_.insert(node);
    }
    poller_.wake();
}

void Switchboard::send(std::size_t node, const wire::Request& request)
{
    {
        const std::scoped_lock lock(mutex_);
        Mailbox& mailbox = mailboxes_.at(node);
        if (mailbox.lost) {
            return;
        }
        mailbox.frames += mailbox.writer.frame(request);
        withMail_.insert(node);
    }
    poller_.wake();
}

void Switchboard::run(const std::stop_token& stop)
{
    leaveSignalsToOtherThreads();
    const std::stop_callback wakeOnStop(stop, [this] { poller_.wake(); });
    Duration nextBeat = monotonicNow() + wire::heartbeat;
    while (!stop.stop_requested()) {
        turn(nextBeat - monotonicNow());
        if (monotonicNow() >= nextBeat) {
            beat();
            nextBeat = monotonicNow() + wire::heartbeat;
        }
    }
    dismissAgents();
}

void Switchboard::turn(Duration timeout)
{
    for (const std::size_t node : poller_.wait(timeout)) {
        serve(node);
    }
    for (const std::size_t node : deliverMail()) {
        serve(node);
    }
    while (!held_.empty() && !paused()) {
        const std::size_t node = held_.front();
        held_.pop_front();
        lines_[node].held = false;
        serve(node);
    }
}

/// Gives the nodes that had any.
std::vector<std::size_t> Switchboard::deliverMail()
{
    std::unique_lock lock(mutex_);
    const std::vector<std::size_t> nodes(withMail_.begin(), withMail_.end());
    withMail_.clear();
    for (const std::size_t node : nodes) {
        std::optional<Link>& link = lines_[node].link;
        if (mailboxes_[node].newLink) {
            link = std::exchange(mailboxes_[node].newLink, std::nullopt);
            ++open_;
        }
        const std::string frames = std::exchange(mailboxes_[node].frames, {});
        lock.unlock();
        if (link) {
            link->send(frames);
        }
        lock.lock();
    }
    return nodes;
}

void Switchboard::serve(std::size_t node)
{
    Line& line = lines_[node];
    if (!line.link) {
        return;
    }
    try {
        line.link->send({});
        if (!paused()) {
            readReports(node, *line.link);
            poller_.watchOnce(node, line.link->transport());
        } else if (!std::exchange(line.held, true)) {
            held_.push_back(node);
        }
    } catch (const Error& error) {
        lose(node, error.what());
    }
}

void Switchboard::readReports(std::size_t node, Link& link)
{
    Line& line = lines_[node];
    line.unweighed += link.receive();
    const Duration arrived = monotonicNow();
    while (std::optional<wire::Report> report = link.next()) {
        line.silentBeats = 0;
        const std::size_t size = std::exchange(line.unweighed, 0);
        if (!closing_ && !isHeartbeat(*report)) {
            events_.push({.node = node, .arrived = arrived, .what = std::move(*report)}, size);
        }
    }
}

void Switchboard::noteOwnSilence()
{
    if (const Duration now = monotonicNow(); now - lastBeat_ > wire::silenceLimit) {
        ownSilence_ = std::chrono::round<std::chrono::seconds>(now - lastBeat_);
        ownSilenceEnded_ = now;
    }
}

void Switchboard::beat()
{
    noteOwnSilence();
    lastBeat_ = monotonicNow();
    for (std::size_t node = 0; node < lines_.size(); ++node) {
        Line& line = lines_[node];
        if (!line.link) {
            continue;
        }
        // A link that we do not read is not silent.
        if (!line.held && ++line.silentBeats * wire::heartbeat > wire::silenceLimit) {
            lose(node, fmt::format("nothing came from the agent for {}. Check the node and the network, and run again.",
                                   spell(wire::silenceLimit)));
        } else {
            send(node, wire::Ping{});
        }
    }
}

void Switchboard::lose(std::size_t node, std::string message)
{
    noteOwnSilence();
    if (ownSilenceEnded_ && monotonicNow() - *ownSilenceEnded_ < wire::silenceLimit) {
        message = fmt::format("feedgauge itself sent nothing for {}, as when it is suspended with Ctrl-Z, and an agent "
                              "gives up after {}. Run again, and leave feedgauge running.",
                              spell(ownSilence_), spell(wire::silenceLimit));
    }
    lines_[node].link.reset();
    --open_;
    {
        const std::scoped_lock lock(mutex_);
        mailboxes_[node].lost = true;
    }
    events_.push({.node = node, .arrived = monotonicNow(), .what = Lost{std::move(message)}}, 0);
}

void Switchboard::dismissAgents()
{
    closing_ = true;
    for (std::size_t node = 0; node < lines_.size(); ++node) {
        send(node, wire::Quit{});
    }
    const Duration deadline = monotonicNow() + farewell_;
    turn(Duration::zero());
    while (open_ > 0 && monotonicNow() < deadline) {
        turn(deadline - monotonicNow());
    }
}

} // namespace fg::remote

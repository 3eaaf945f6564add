#include "core/remote/switchboard.h"

#include "core/measure/error.h"
#include "core/measure/units.h"

#include <fmt/core.h>

namespace fg::remote {
namespace {

bool isHeartbeat(const wire::Report& report)
{
    return std::holds_alternative<wire::Pong>(report) && wire::isPassing(report);
}

} // namespace

Switchboard::Switchboard(std::size_t nodes, Options options)
    : options_(std::move(options)),
      events_([this] { poller_.wake(); }),
      mailboxes_(nodes),
      lines_(nodes),
      thread_([this](const std::stop_token& stop) { run(stop); })
{
}

void Switchboard::adopt(std::size_t node, Link link, std::string alias)
{
    {
        const std::scoped_lock lock(mutex_);
        mailboxes_.at(node).newLink = std::move(link);
        mailboxes_[node].alias = std::move(alias);
        withMail_.insert(node);
    }
    poller_.wake();
}

bool Switchboard::noteFailure(std::size_t node, std::string cause)
{
    const std::scoped_lock lock(mutex_);
    mailboxes_.at(node).lastFailure = std::move(cause);
    return !mailboxes_[node].lost;
}

void Switchboard::send(std::size_t node, const wire::Request& request)
{
    {
        const std::scoped_lock lock(mutex_);
        mailboxes_.at(node).requests.push_back(request);
        withMail_.insert(node);
    }
    poller_.wake();
}

std::size_t Switchboard::close()
{
    if (thread_.request_stop()) {
        thread_.join();
    }
    return leftAlone_;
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
        std::optional<Link> link = std::exchange(mailboxes_[node].newLink, std::nullopt);
        std::string alias = std::exchange(mailboxes_[node].alias, {});
        const std::vector<wire::Request> requests = std::exchange(mailboxes_[node].requests, {});
        lock.unlock();
        if (link) {
            connect(node, std::move(*link), std::move(alias));
        }
        for (const wire::Request& request : requests) {
            transmit(node, request);
        }
        lock.lock();
    }
    return nodes;
}

void Switchboard::connect(std::size_t node, Link link, std::string alias)
{
    Line& line = lines_[node];
    const wire::Standing standing = link.standing();
    if (!line.ledger) {
        line.ledger.emplace(standing, wire::Attach{.patience = options_.patience, .alias = std::move(alias)});
    }
    const std::string objection = line.ledger->objectionTo(standing);
    if (!objection.empty()) {
        line.cutBeats.reset();
        lose(node, objection);
    }
    if (line.lost && standing.served) {
        return;
    }
    link.send(line.lost ? wire::FrameWriter().frame(wire::Request(wire::Quit{})) : line.ledger->open(standing));
    line.link = std::move(link);
    line.silentBeats = 0;
    ++open_;
    if (line.cutBeats) {
        transmit(node, wire::Ping{});
    }
}

void Switchboard::transmit(std::size_t node, const wire::Request& request)
{
    if (Line& line = lines_[node]; line.ledger && !line.lost) {
        const std::string frames = line.ledger->send(request);
        if (line.link) {
            line.link->send(frames);
        }
    }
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
    } catch (const Nonsense& error) {
        transmit(node, wire::Quit{});
        disconnect(node);
        lose(node, error.what());
    } catch (const Error& error) {
        cut(node, error.what());
    }
}

void Switchboard::readReports(std::size_t node, Link& link)
{
    Line& line = lines_[node];
    line.unweighed += link.receive();
    const Duration arrived = monotonicNow();
    while (std::optional<wire::Report> report = link.next()) {
        if (line.lost || !line.ledger) {
            continue;
        }
        line.silentBeats = 0;
        line.ledger->receive(*report);
        if (std::exchange(line.cutBeats, std::nullopt)) {
            events_.push({.node = node, .arrived = arrived, .what = LinkNews{.up = true}}, 0);
        }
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
        // The first beat comes after any part of a period.
        if (line.cutBeats && !line.lost && !line.held && (*line.cutBeats)++ * wire::heartbeat >= options_.patience) {
            stopWaiting(node);
        }
        if (!line.link) {
            continue;
        }
        // A link that we do not read is not silent.
        if (!line.held && ++line.silentBeats * wire::heartbeat > wire::silenceLimit) {
            cut(node, fmt::format("nothing came from the agent for {}. Check the node and the network, and run again.",
                                  spell(wire::silenceLimit)));
        } else {
            send(node, wire::Ping{});
        }
    }
}

void Switchboard::disconnect(std::size_t node)
{
    open_ -= lines_[node].link ? 1 : 0;
    lines_[node].link.reset();
}

void Switchboard::cut(std::size_t node, std::string cause)
{
    Line& line = lines_[node];
    disconnect(node);
    if (line.lost || closing_) {
        return;
    }
    if (line.ledger && line.ledger->canResume() && !line.ledger->hasQuit()) {
        if (!line.cutBeats) {
            line.cutBeats = 0;
            const Duration silent = std::max(line.silentBeats - 1, 0) * wire::heartbeat;
            events_.push({.node = node, .arrived = monotonicNow(), .what = LinkNews{.silentFor = silent}}, 0);
        }
        noteFailure(node, std::move(cause));
        options_.redial(node);
        return;
    }
    noteOwnSilence();
    if (ownSilenceEnded_ && monotonicNow() - *ownSilenceEnded_ < wire::silenceLimit) {
        cause = fmt::format("feedgauge itself sent nothing for {}, as when it is suspended with Ctrl-Z, and an agent "
                            "gives up after {}. Run again, and leave feedgauge running.",
                            spell(ownSilence_), spell(wire::silenceLimit));
    }
    lose(node, std::move(cause));
}

void Switchboard::stopWaiting(std::size_t node)
{
    std::unique_lock lock(mutex_);
    const std::string cause = mailboxes_[node].lastFailure;
    lock.unlock();
    disconnect(node);
    lose(node, fmt::format("its link was lost, and did not come back within {}: {}", spell(options_.patience), cause));
}

void Switchboard::lose(std::size_t node, std::string message)
{
    if (std::exchange(lines_[node].lost, true)) {
        return;
    }
    {
        const std::scoped_lock lock(mutex_);
        mailboxes_[node].lost = true;
    }
    events_.push({.node = node, .arrived = monotonicNow(), .what = Lost{std::move(message)}}, 0);
}

void Switchboard::dismissAgents()
{
    closing_ = true;
    turn(Duration::zero());
    for (std::size_t node = 0; node < lines_.size(); ++node) {
        // A run that we could not even look at may yet be taken over by the next workbench.
        if (const std::optional<Ledger>& ledger = lines_[node].ledger; ledger && ledger->isUndecided()) {
            disconnect(node);
        } else {
            send(node, wire::Quit{});
        }
    }
    const Duration deadline = monotonicNow() + options_.farewell;
    turn(Duration::zero());
    while (open_ > 0 && monotonicNow() < deadline) {
        turn(deadline - monotonicNow());
    }
    for (const Line& line : lines_) {
        const bool unheard = line.cutBeats || (line.link && !line.lost && line.silentBeats > 1);
        leftAlone_ += unheard && line.ledger && line.ledger->canResume() ? 1 : 0;
    }
}

} // namespace fg::remote

#include "core/remote/ledger.h"

#include "core/measure/units.h"

#include <fmt/core.h>

namespace fg::remote {

Ledger::Ledger(const wire::Standing& standing, wire::Attach terms)
    : first_(standing), terms_(std::move(terms)), confirmed_(standing.requestsHeard)
{
}

std::string Ledger::objectionTo(const wire::Standing& standing) const
{
    if (standing.agent != first_.agent) {
        return fmt::format("the agent ended unexpectedly: it crashed or was stopped, the node restarted, or it had "
                           "waited {} for feedgauge. Look in the node's system log, and run again.",
                           spell(terms_.patience));
    }
    if (standing.requestsHeard < confirmed_ || standing.requestsHeard - confirmed_ > unconfirmed_.size()) {
        return "another feedgauge has taken its agent over. Let that one finish, or end it, and run again.";
    }
    if (nextReport_ && *nextReport_ < standing.oldestReport) {
        return fmt::format("its agent had to drop reports while the link was down, as it keeps only {}. Run again, "
                           "perhaps with a longer interval.",
                           spell(Bytes{wire::spoolSize}));
    }
    return "";
}

std::string Ledger::open(const wire::Standing& standing)
{
    writer_ = {};
    if (!nextReport_) {
        return isUndecided() ? "" : startAfresh();
    }
    confirm(standing.requestsHeard);
    std::string frames = attach(*nextReport_);
    for (const wire::Request& request : unconfirmed_) {
        frames += writer_.frame(request);
    }
    return frames;
}

std::string Ledger::send(const wire::Request& request)
{
    if (const auto* takeOver = std::get_if<wire::Attach>(&request)) {
        return nextReport_ ? "" : attach(takeOver->from);
    }
    if (wire::isPassing(request)) {
        return writer_.frame(request);
    }
    std::string frames = nextReport_ ? "" : startAfresh();
    quit_ = quit_ || std::holds_alternative<wire::Quit>(request);
    if (canResume()) {
        unconfirmed_.push_back(request);
    }
    return frames.append(writer_.frame(request));
}

void Ledger::receive(const wire::Report& report)
{
    if (const auto* pong = std::get_if<wire::Pong>(&report)) {
        confirm(pong->requestsHeard);
    }
    if (nextReport_ && !wire::isPassing(report)) {
        ++*nextReport_;
    }
}

std::string Ledger::attach(std::uint64_t from)
{
    nextReport_ = from;
    terms_.from = from;
    return writer_.frame(terms_);
}

std::string Ledger::startAfresh()
{
    std::string frames = attach(first_.reportsMade);
    return frames.append(first_.served ? send(wire::Stop{}) : "");
}

void Ledger::confirm(std::uint64_t heard)
{
    for (; confirmed_ < heard && !unconfirmed_.empty(); ++confirmed_) {
        unconfirmed_.pop_front();
    }
}

} // namespace fg::remote

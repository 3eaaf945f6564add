#include "core/remote/link.h"

#include "core/measure/error.h"
#include "core/measure/units.h"

#include <fmt/core.h>

namespace fg::remote {
namespace {

[[noreturn]] void rejectNonsense(std::string_view cause)
{
    throw Nonsense(fmt::format("the agent sent nonsense: {}. Check that nothing else writes to the login's output, and "
                               "remove ~/.cache/feedgauge there to have the agent uploaded afresh.",
                               cause));
}

} // namespace

Link::Link(std::unique_ptr<Transport> transport, std::string_view received) : transport_(std::move(transport))
{
    reader_.feed(received);
}

Facts Link::awaitGreeting(const Deadline& deadline)
{
    receive();
    std::optional<wire::Report> first = next();
    for (; !first; first = next()) {
        if (!awaitTransport(*transport_, deadline)) {
            throw Error(fmt::format("the agent did not greet within {}.{} Check the node's load and its home "
                                    "directory, and try again.",
                                    spell(deadline.allowed), lastWords(transport_->takeErrors())));
        }
        receive();
    }
    auto* hello = std::get_if<wire::Hello>(&*first);
    if (hello == nullptr) {
        rejectNonsense("its first frame is no greeting");
    }
    if (hello->protocol != wire::protocolVersion) {
        throw Error(fmt::format("the agent speaks protocol {}, and this feedgauge speaks {}. Build or install "
                                "feedgauge again, so that both come from one version.",
                                hello->protocol, wire::protocolVersion));
    }
    // What the login printed would only mislead in a later message.
    if (state_ == StreamState::Open) {
        transport_->takeErrors();
    }
    greeted_ = true;
    standing_ = std::move(hello->standing);
    return std::move(hello->facts);
}

void Link::awaitEnd(const Deadline& deadline)
{
    do {
        send("");
        std::string dropped;
        state_ = transport_->read(dropped);
    } while (state_ == StreamState::Open && !deadline.passed() && awaitTransport(*transport_, deadline));
}

void Link::send(std::string_view frames)
{
    unsent_.append(frames);
    unsent_.erase(0, transport_->write(unsent_));
}

std::size_t Link::receive()
{
    std::string bytes;
    if (state_ == StreamState::Open) {
        state_ = transport_->read(bytes);
        reader_.feed(bytes);
    }
    return bytes.size();
}

std::optional<wire::Report> Link::next()
{
    try {
        if (std::optional<wire::Report> report = reader_.nextReport()) {
            return report;
        }
    } catch (const Error& error) {
        rejectNonsense(error.what());
    }
    if (state_ == StreamState::Broken) {
        throw Error("the connection broke. Check the node and the network, and run again.");
    }
    if (state_ == StreamState::Ended) {
        throw Error(fmt::format("the agent ended {}.{} Look in the node's system log for a crash or a kill, and run "
                                "again.",
                                greeted_ ? "unexpectedly" : "before its greeting",
                                lastWords(transport_->takeErrors())));
    }
    return std::nullopt;
}

} // namespace fg::remote

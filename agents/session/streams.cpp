#include "agents/session/streams.h"

#include <algorithm>
#include <cstdlib>

namespace fg {
namespace {

std::string probeRoot()
{
    const char* root = std::getenv("FEEDGAUGE_PROBE_ROOT");
    return root != nullptr ? root : "";
}

} // namespace

Streams::Streams(Session::Send send)
    : send_(std::move(send)), faults_(send_), sampler_(send_, probeTable(), probeRoot())
{
}

Session& Streams::sessionOf(std::uint32_t stream)
{
    return sessions_.try_emplace(stream, stream, send_).first->second;
}

void Streams::handle(const wire::Request& request)
{
    const auto route = [&]<class Message>(const Message& message) {
        if constexpr (std::is_same_v<Message, wire::Ping> || std::is_same_v<Message, wire::Attach> ||
                      std::is_same_v<Message, wire::Hold>) {
            // These concern only the link.
        } else if constexpr (std::is_same_v<Message, wire::Watch> || std::is_same_v<Message, wire::Unwatch>) {
            sampler_.on(message);
        } else if constexpr (std::is_same_v<Message, wire::Quit>) {
            quit_ = true;
        } else if constexpr (std::is_same_v<Message, wire::Inject>) {
            faults_.on(message);
        } else if constexpr (requires { message.target; }) {
            sessionOf(message.target.stream).on(message);
        } else if constexpr (requires { message.stream; }) {
            sessionOf(message.stream).on(message);
        } else {
            if constexpr (std::is_same_v<Message, wire::Stop>) {
                faults_.on(message);
                sampler_.on(message);
            }
            for (auto& [stream, session] : sessions_) {
                session.on(message);
            }
        }
    };
    std::visit(route, request);
}

Duration Streams::report()
{
    Duration next = faults_.report();
    for (auto& [stream, session] : sessions_) {
        next = std::min(next, session.report());
    }
    return std::min(next, sampler_.report());
}

bool Streams::isRunning() const
{
    return faults_.isPending() ||
           std::ranges::any_of(sessions_, [](const auto& entry) { return entry.second.isRunning(); });
}

void Streams::abandon()
{
    faults_.abandon();
    sampler_.abandon();
    for (auto& [stream, session] : sessions_) {
        session.abandon();
    }
}

void Streams::shutDown()
{
    abandon();
    for (auto& [stream, session] : sessions_) {
        session.shutDown();
    }
}

} // namespace fg

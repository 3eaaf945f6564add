#include "core/remote/transport.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>
#include <poll.h>

#include <utility>

namespace fg::remote {
namespace {

std::string_view tailOf(std::string_view text)
{
    constexpr std::size_t kept = 400;
    return text.substr(text.size() - std::min(text.size(), kept));
}

} // namespace

std::string Transport::takeErrors()
{
    return std::exchange(errors_, {});
}

void Transport::noteErrors(std::string_view bytes)
{
    errors_ = tailOf(errors_.append(tailOf(bytes)));
}

std::string lastWords(std::string_view text)
{
    const std::string line = replaceAll(printable(replaceAll(tailOf(trim(text)), "\r", "")), "\n", " ");
    return line.empty() ? "" : fmt::format(" It said \"{}\".", line);
}

Deadline::Deadline(Duration patience, std::stop_token token)
    : allowed(patience), at(monotonicNow() + patience), stop(std::move(token))
{
}

bool Deadline::passed() const
{
    if (stop.stop_requested()) {
        throw Cancelled();
    }
    return monotonicNow() >= at;
}

void Deadline::renew()
{
    at = monotonicNow() + allowed;
}

bool awaitDescriptor(int descriptor, short events, const Deadline& deadline)
{
    pollfd watched{.fd = descriptor, .events = events};
    while (!deadline.passed()) {
        if (::poll(&watched, 1, stopCheck.count()) > 0) {
            return true;
        }
    }
    return false;
}

bool awaitTransport(const Transport& transport, const Deadline& deadline)
{
    return awaitDescriptor(transport.descriptor(), transport.wantsToWrite() ? POLLIN | POLLOUT : POLLIN, deadline);
}

} // namespace fg::remote

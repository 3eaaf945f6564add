#include "core/wire/messages.h"

namespace fg::wire {

bool isPassing(const Request& request)
{
    const auto* ping = std::get_if<Ping>(&request);
    return ping != nullptr ? ping->sent == 0ns : std::holds_alternative<Attach>(request);
}

bool isPassing(const Report& report)
{
    if (const auto* pong = std::get_if<Pong>(&report)) {
        return pong->sent == 0ns;
    }
    return std::holds_alternative<Hello>(report) || std::holds_alternative<Progress>(report);
}

} // namespace fg::wire

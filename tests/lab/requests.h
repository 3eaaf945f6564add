#pragma once

#include "core/measure/quantity.h"

#include <span>
#include <string>
#include <vector>

namespace fg::lab {

/// What the simulated appliance served, by its own account.
struct Request {
    enum class Kind : std::uint8_t { Read, Write, Sync };

    Kind kind = Kind::Read;
    std::int64_t offset = 0;
    /// Those that were moved, which can be fewer than were asked for.
    std::int64_t bytes = 0;
    /// On the monotonic clock.
    Duration start{};
    Duration end{};
    std::string path;
};

/// A line of the appliance's log. The parser passes over other lines.
std::string spell(const Request& request);
std::vector<Request> parseRequests(std::string_view log);

std::vector<Request> ofKind(std::vector<Request> requests, Request::Kind kind);
std::int64_t bytesOf(std::span<const Request> requests);
/// From the first start to the last end.
Duration spanOf(std::span<const Request> requests);
int mostAtOnce(std::span<const Request> requests);
double meanAtOnce(std::span<const Request> requests);

} // namespace fg::lab

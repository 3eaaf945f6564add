#include "tests/lab/requests.h"

#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

namespace fg::lab {
namespace {

constexpr std::array<std::string_view, 3> kindNames{"read", "write", "sync"};

} // namespace

std::string spell(const Request& request)
{
    return fmt::format("{} {} {} {} {} {}\n", kindNames.at(static_cast<std::size_t>(request.kind)), request.offset,
                       request.bytes, request.start.count(), request.end.count(), request.path);
}

std::vector<Request> parseRequests(std::string_view log)
{
    std::vector<Request> requests;
    for (const std::string_view line : split(log, '\n')) {
        std::istringstream words{std::string(line)};
        std::string name;
        Request request;
        std::int64_t start = 0;
        std::int64_t end = 0;
        words >> name >> request.offset >> request.bytes >> start >> end >> std::ws;
        const auto* kind = std::ranges::find(kindNames, name);
        if (kind != kindNames.end() && std::getline(words, request.path)) {
            request.kind = static_cast<Request::Kind>(kind - kindNames.begin());
            request.start = Duration(start);
            request.end = Duration(end);
            requests.push_back(request);
        }
    }
    return requests;
}

std::vector<Request> ofKind(std::vector<Request> requests, Request::Kind kind)
{
    std::erase_if(requests, [&](const Request& request) { return request.kind != kind; });
    return requests;
}

std::int64_t bytesOf(std::span<const Request> requests)
{
    std::int64_t bytes = 0;
    for (const Request& request : requests) {
        bytes += request.bytes;
    }
    return bytes;
}

Duration spanOf(std::span<const Request> requests)
{
    if (requests.empty()) {
        return {};
    }
    return std::ranges::max(requests, {}, &Request::end).end - std::ranges::min(requests, {}, &Request::start).start;
}

int mostAtOnce(std::span<const Request> requests)
{
    std::map<Duration, int> changes;
    for (const Request& request : requests) {
        ++changes[request.start];
        --changes[request.end];
    }
    int now = 0;
    int most = 0;
    for (const auto& [time, change] : changes) {
        now += change;
        most = std::max(most, now);
    }
    return most;
}

double meanAtOnce(std::span<const Request> requests)
{
    Duration served{};
    for (const Request& request : requests) {
        served += request.end - request.start;
    }
    return requests.empty() ? 0 : static_cast<double>(served.count()) / static_cast<double>(spanOf(requests).count());
}

} // namespace fg::lab

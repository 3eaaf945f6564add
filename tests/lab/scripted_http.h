#pragma once

#include "core/measure/immovable.h"
#include "core/measure/quantity.h"
#include "tests/lab/loopback.h"

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace fg::lab {

struct HeardRequest {
    /// From 0, over all connections.
    std::size_t number = 0;
    /// Likewise, of the connection that it came on.
    std::size_t connection = 0;
    std::string method;
    /// The path and the query, as they were sent.
    std::string target;
    /// By their names in lower case.
    std::map<std::string, std::string> headers;
    /// Not kept in heard().
    std::string body;
};

struct ScriptedAnswer {
    /// Zero passes the request on to the server behind, and its answer back.
    int status = 0;
    std::string body;
    /// Such as "ETag: x". Content-Length is added, unless it is among them.
    std::vector<std::string> headers;
    /// Before the headers, and between them and the body.
    Duration delay{};
    Duration bodyDelay{};
    /// Closes the connection after this many bytes of the answer, headers included.
    std::size_t cutAfter = std::string::npos;
};

/// An S3 error, such as (503, "SlowDown").
ScriptedAnswer s3Refusal(int status, const std::string& code, const std::string& more = {});

/// An HTTP server on loopback that answers as a test says. In front of a real one, it is a second endpoint, or one that
/// throttles, delays or breaks.
class ScriptedHttp : Immovable {
public:
    /// Called for one request at a time.
    using Script = std::function<ScriptedAnswer(const HeardRequest&)>;

    /// `behind` is a port on loopback.
    explicit ScriptedHttp(Script script, std::uint16_t behind = 0);
    ~ScriptedHttp();

    /// "http://127.0.0.1:PORT"
    [[nodiscard]] std::string endpoint() const;
    [[nodiscard]] std::vector<HeardRequest> heard() const;

private:
    void accept(const std::stop_token& stop);
    void serve(const std::stop_token& stop, const Descriptor& socket, std::size_t connection);

    Script script_;
    std::uint16_t behind_;
    Listener listener_;
    mutable std::mutex mutex_;
    std::vector<HeardRequest> heard_;
    std::jthread acceptor_;
};

} // namespace fg::lab

#pragma once

#include "tests/lab/loopback.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace fg::test {

/// Until `ending` has come or, without one, the end. It gives up on half a minute of silence.
inline std::string receive(const Descriptor& socket, std::string_view ending = {})
{
    std::string text;
    std::array<char, 65536> buffer{};
    for (pollfd watched{socket.get(), POLLIN, 0};
         (ending.empty() || !text.ends_with(ending)) && poll(&watched, 1, 30'000) > 0;) {
        const ssize_t length = read(socket.get(), buffer.data(), buffer.size());
        if (length <= 0) {
            break;
        }
        text.append(buffer.data(), static_cast<std::size_t>(length));
    }
    return text;
}

inline void transmit(const Descriptor& socket, std::string_view text)
{
    send(socket.get(), text.data(), text.size(), MSG_NOSIGNAL);
}

/// The whole answer of a server on loopback, with its headers. Empty if there is no server.
inline std::string answerOf(std::uint16_t port, const std::string& request)
{
    const Descriptor socket = lab::connectToLoopback(port);
    transmit(socket, request + " HTTP/1.0\r\n\r\n");
    return socket ? receive(socket) : "";
}

inline std::string bodyOf(std::uint16_t port, const std::string& target)
{
    const std::string answer = answerOf(port, "GET " + target);
    return answer.starts_with("HTTP/") ? answer.substr(answer.find("\r\n\r\n") + 4) : "";
}

/// A server on loopback that gives every request one answer.
class WebPage {
public:
    explicit WebPage(const std::string& body) { show(body); }

    void show(const std::string& body) { answerWith("HTTP/1.0 200 OK\r\n\r\n" + body); }
    void answerWith(std::string answer)
    {
        const std::scoped_lock lock(mutex_);
        answer_ = std::move(answer);
    }
    [[nodiscard]] std::vector<std::string> requests()
    {
        const std::scoped_lock lock(mutex_);
        return requests_;
    }
    [[nodiscard]] std::string url(const std::string& host = "127.0.0.1") const
    {
        return "http://" + host + ':' + std::to_string(listener_.port()) + "/metrics";
    }

private:
    void serve(const std::stop_token& stop)
    {
        for (pollfd watched{listener_.fd(), POLLIN, 0}; !stop.stop_requested();) {
            if (poll(&watched, 1, 20) > 0) {
                const Descriptor client(accept4(listener_.fd(), nullptr, nullptr, SOCK_CLOEXEC));
                std::string request = receive(client, "\r\n\r\n");
                const std::scoped_lock lock(mutex_);
                requests_.push_back(std::move(request));
                transmit(client, answer_);
            }
        }
    }

    lab::Listener listener_;
    std::mutex mutex_;
    std::string answer_;
    std::vector<std::string> requests_;
    std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

} // namespace fg::test

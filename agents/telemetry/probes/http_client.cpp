#include "agents/telemetry/probes/http_client.h"

#include "agents/commands/shell_group.h"
#include "agents/telemetry/probes/http_answer.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <arpa/inet.h>
#include <poll.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr std::size_t mostAddresses = 8;
/// A user's own .curlrc could follow redirects or write files, so it is not read.
constexpr const char* curlLine = "exec curl -q -sS -g --noproxy '*' --proto =http,https "
                                 "${FEEDGAUGE_CURL_OPTIONS:+-K \"$FEEDGAUGE_CURL_OPTIONS\"} -w '\\n%{http_code}' "
                                 "--url \"$1\"";

/// The limits of one fetch.
struct Patience {
    const std::stop_token& stop;
    Duration until = monotonicNow() + longestFetch;

    void check(std::size_t received) const
    {
        if (stop.stop_requested() || monotonicNow() > until) {
            throw Error("no whole answer came in 5 s. Try the URL with curl on this node.");
        }
        if (received > largestPage) {
            throw Error("its page is larger than 8 MiB. Have it give fewer metrics.");
        }
    }

    void await(const Descriptor& socket, short events) const
    {
        for (pollfd watched{socket.get(), events, 0}; poll(&watched, 1, 50) <= 0;) {
            check(0);
        }
    }
};

int runLine(ShellGroup::Orders orders, const Patience& patience, std::string& output)
{
    const auto goesOn = [&] {
        patience.check(output.size());
        return true;
    };
    return ShellGroup(std::move(orders)).run([&](std::string_view piece) { output += piece; }, goesOn).value_or(-1);
}

std::string getByCurl(const WebAddress& address, const std::string& options, const Patience& patience)
{
    std::string output;
    const int status = runLine({curlLine, address.text(), {"FEEDGAUGE_CURL_OPTIONS=" + options}}, patience, output);
    if (status == 127) {
        throw Error("it takes curl, which is not on this node's PATH. Install it, or name another host.");
    }
    if (status == 60) {
        throw Error("this node does not trust its certificate. Name the issuer's with the option `cacert` in "
                    "~/.config/feedgauge/curl/HOST.");
    }
    // Its own words could repeat a line of the options, with a password.
    const std::size_t end = output.rfind('\n');
    if (status != 0 || end == std::string::npos) {
        throw Error("curl ended with status " + std::to_string(status) + ". Try the URL with curl on this node.");
    }
    requireHttpSuccess(std::string_view(output).substr(end + 1, 3));
    output.resize(end);
    return output;
}

/// Of no family unless `number` is an address.
sockaddr_in6 socketAddress(const std::string& number, std::uint16_t port)
{
    sockaddr_in6 address{.sin6_port = htons(port)};
    if (inet_pton(AF_INET6, number.c_str(), &address.sin6_addr) == 1) {
        address.sin6_family = AF_INET6;
    } else if (sockaddr_in four{AF_INET, htons(port)}; inet_pton(AF_INET, number.c_str(), &four.sin_addr) == 1) {
        std::copy_n(reinterpret_cast<const char*>(&four), sizeof four, reinterpret_cast<char*>(&address));
    }
    return address;
}

std::vector<std::string> resolve(const std::string& host, const Patience& patience)
{
    std::string lines = host == "localhost" ? "127.0.0.1\n::1" : host;
    if (host != "localhost" && socketAddress(host, 0).sin6_family == 0) {
        lines.clear();
        runLine({"exec getent ahosts \"$1\"", host}, patience, lines);
    }
    std::vector<std::string> numbers;
    for (const std::string_view line : split(lines, '\n')) {
        std::string number(line.substr(0, line.find_first_of(" \t")));
        if (socketAddress(number, 0).sin6_family != 0 && std::ranges::count(numbers, number) == 0 &&
            numbers.size() < mostAddresses) {
            numbers.push_back(std::move(number));
        }
    }
    if (numbers.empty()) {
        throw Error("`getent ahosts` on this node does not know its host. Correct the name, or give an address.");
    }
    return numbers;
}

/// Gives the cause of a failure, or 0.
int connectTo(const sockaddr_in6& address, const Patience& patience, Descriptor& socket)
{
    socket = Descriptor(::socket(address.sin6_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (!socket || (connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
                    errno != EINPROGRESS)) {
        return errno;
    }
    patience.await(socket, POLLOUT);
    int code = 0;
    socklen_t size = sizeof code;
    getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &code, &size);
    return code;
}

Descriptor connectToAny(std::vector<std::string>& numbers, std::uint16_t port, const Patience& patience)
{
    int code = 0;
    for (std::size_t tries = 0; tries < numbers.size(); ++tries) {
        // It stays at the back if the time runs out on it.
        numbers.push_back(numbers.front());
        numbers.erase(numbers.begin());
        Descriptor socket;
        const int own = connectTo(socketAddress(numbers.back(), port), patience, socket);
        if (own == 0) {
            std::swap(numbers.front(), numbers.back());
            return socket;
        }
        code = code == 0 ? own : code;
    }
    throw Error("cannot connect to it: " + systemMessage(code) + ". Check that it runs, and its port.");
}

std::string ask(const Descriptor& socket, const WebAddress& address, const Patience& patience)
{
    const std::string request = "GET " + address.target + " HTTP/1.1\r\nHost: " + address.authority +
                                "\r\nUser-Agent: feedgauge\r\nAccept: text/plain;version=0.0.4,*/*;q=0.1\r\n"
                                "Accept-Encoding: identity\r\nConnection: close\r\n\r\n";
    // It fits a new socket's buffer, and a failure shows in the reading.
    send(socket.get(), request.data(), request.size(), MSG_NOSIGNAL);
    std::string answer;
    std::array<char, 32 * kib> buffer; // NOLINT(*-member-init): read() fills what is used.
    for (;;) {
        patience.await(socket, POLLIN);
        const ssize_t length = read(socket.get(), buffer.data(), buffer.size());
        if (length < 0 && errno != EAGAIN && errno != EINTR) {
            throw Error("the connection broke: " + systemMessage(errno) + ". Check whether it needs https.");
        }
        answer.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(length, 0)));
        patience.check(answer.size());
        if (std::optional<std::string> body = bodyOfAnswer(answer, length == 0)) {
            return std::move(*body);
        }
    }
}

} // namespace

HttpClient::HttpClient(std::string_view url) : address_(parseWebAddress(url))
{
    if (const char* home = std::getenv("HOME")) {
        const std::string file = std::string(home) + "/.config/feedgauge/curl/" + address_.host;
        curlOptions_ = access(file.c_str(), F_OK) == 0 ? file : "";
    }
}

std::string HttpClient::get(const std::stop_token& stop)
{
    const Patience patience{stop};
    if (usesCurl()) {
        return getByCurl(address_, curlOptions_, patience);
    }
    if (numbers_.empty()) {
        numbers_ = resolve(address_.host, patience);
    }
    return ask(connectToAny(numbers_, address_.port, patience), address_, patience);
}

} // namespace fg

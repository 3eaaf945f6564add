#include "tests/lab/scripted_http.h"

#include "core/measure/text.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <condition_variable>
#include <optional>

namespace fg::lab {
namespace {

constexpr auto npos = std::string::npos;

/// Appends what comes next. False at the end.
bool receive(const Descriptor& socket, std::string& bytes)
{
    std::array<char, 64 * kib> block;
    const ssize_t count = ::recv(socket.get(), block.data(), block.size(), 0);
    bytes.append(block.data(), std::max<ssize_t>(count, 0));
    return count > 0;
}

bool sendAll(const Descriptor& socket, std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t count = ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count <= 0) {
            return false;
        }
        bytes.remove_prefix(count);
    }
    return true;
}

void rest(const std::stop_token& stop, Duration time)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

/// `bytes` is then the whole of it.
std::optional<HeardRequest> readRequest(const Descriptor& socket, std::string& bytes)
{
    bytes.clear();
    while (bytes.find("\r\n\r\n") == npos) {
        if (!receive(socket, bytes) || bytes[0] < 'A') {
            return std::nullopt;
        }
    }
    const std::string head = bytes.substr(0, bytes.find("\r\n\r\n"));
    const std::vector<std::string_view> lines = split(head, '\n');
    const std::vector<std::string_view> words = split(lines[0], ' ');
    HeardRequest request{.method = std::string(words[0]), .target = std::string(words.size() > 1 ? words[1] : "")};
    for (const std::string_view line : std::span(lines).subspan(1)) {
        request.headers[lowerCase(line.substr(0, line.find(':')))] = trim(line.substr(line.find(':') + 1));
    }
    const auto length = request.headers.find("content-length");
    while (bytes.size() < head.size() + 4 + (length == request.headers.end() ? 0 : std::stoul(length->second))) {
        if (!receive(socket, bytes)) {
            return std::nullopt;
        }
    }
    request.body = bytes.substr(head.size() + 4);
    return request;
}

bool isWholeAnswer(std::string_view answer, const HeardRequest& request)
{
    const std::size_t end = answer.find("\r\n\r\n");
    if (end == npos) {
        return false;
    }
    const std::string head = lowerCase(answer.substr(0, end));
    if (request.method == "HEAD" || head.starts_with("http/1.1 204")) {
        return true;
    }
    constexpr std::string_view length = "\ncontent-length:";
    const std::size_t at = head.find(length);
    return at == npos ? answer.ends_with("\r\n0\r\n\r\n")
                      : answer.size() >= end + 4 + std::stoul(head.substr(at + length.size()));
}

/// It does not wait for the server to hang up. On a busy machine SeaweedFS keeps a connection open after its answer,
/// even when asked to close it. Empty if the answer broke off.
std::string answerFromBehind(const std::stop_token& stop, std::uint16_t port, const HeardRequest& request,
                             std::string_view bytes)
{
    const Descriptor socket = connectToLoopback(port);
    const std::stop_callback wake(stop, [&] { ::shutdown(socket.get(), SHUT_RDWR); });
    sendAll(socket, bytes);
    std::string answer;
    while (!isWholeAnswer(answer, request)) {
        if (!receive(socket, answer)) {
            return "";
        }
    }
    return answer;
}

std::string textOf(const ScriptedAnswer& answer, const HeardRequest& request)
{
    std::string head = fmt::format("HTTP/1.1 {} Scripted\r\n", answer.status);
    for (const std::string& header : answer.headers) {
        head += header + "\r\n";
    }
    if (head.find("Content-Length:") == npos) {
        head += fmt::format("Content-Length: {}\r\n", answer.body.size());
    }
    return head + "\r\n" + (request.method == "HEAD" ? "" : answer.body);
}

} // namespace

ScriptedAnswer s3Refusal(int status, const std::string& code, const std::string& more)
{
    return {status, fmt::format("<?xml version=\"1.0\"?>\n<Error><Code>{}</Code>{}</Error>", code, more)};
}

ScriptedHttp::ScriptedHttp(Script script, std::uint16_t behind)
    : script_(std::move(script)), behind_(behind), acceptor_([this](const std::stop_token& stop) { accept(stop); })
{
}

ScriptedHttp::~ScriptedHttp() = default;

std::string ScriptedHttp::endpoint() const
{
    return fmt::format("http://127.0.0.1:{}", listener_.port());
}

std::vector<HeardRequest> ScriptedHttp::heard() const
{
    const std::scoped_lock lock(mutex_);
    return heard_;
}

void ScriptedHttp::accept(const std::stop_token& stop)
{
    std::vector<std::jthread> threads;
    const std::stop_callback wake(stop, [this] { ::shutdown(listener_.fd(), SHUT_RDWR); });
    while (!stop.stop_requested()) {
        if (Descriptor socket(::accept4(listener_.fd(), nullptr, nullptr, SOCK_CLOEXEC)); socket) {
            threads.emplace_back([this, stop, number = threads.size(), socket = std::move(socket)]() mutable {
                serve(stop, Descriptor(std::move(socket)), number);
            });
        }
    }
}

void ScriptedHttp::serve(const std::stop_token& stop, const Descriptor& socket, std::size_t connection)
{
    const std::stop_callback wake(stop, [&] { ::shutdown(socket.get(), SHUT_RDWR); });
    const int yes = 1;
    ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    std::string bytes;
    while (std::optional<HeardRequest> request = readRequest(socket, bytes)) {
        ScriptedAnswer answer;
        {
            const std::scoped_lock lock(mutex_);
            request->number = heard_.size();
            request->connection = connection;
            answer = script_(*request);
            request->body = std::string();
            heard_.push_back(*request);
        }
        const std::string whole =
            answer.status == 0 ? answerFromBehind(stop, behind_, *request, bytes) : textOf(answer, *request);
        const std::string_view sent = std::string_view(whole).substr(0, answer.cutAfter);
        const std::size_t head = std::min(whole.find("\r\n\r\n") + 4, sent.size());
        rest(stop, answer.delay);
        sendAll(socket, sent.substr(0, head));
        rest(stop, answer.bodyDelay);
        if (!sendAll(socket, sent.substr(head)) || sent.empty() || sent.size() < whole.size()) {
            return;
        }
    }
}

} // namespace fg::lab

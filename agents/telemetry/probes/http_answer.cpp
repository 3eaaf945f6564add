#include "agents/telemetry/probes/http_answer.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <charconv>

namespace fg {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t longestHead = 65536;

[[noreturn]] void refuse()
{
    throw Error("its answer is not HTTP. Check the port, and whether it needs https.");
}

std::size_t lengthIn(std::string_view text, int base)
{
    std::size_t length = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), length, base).ec != std::errc()) {
        refuse();
    }
    return length;
}

/// `head` is in lower case.
std::string_view fieldOf(std::string_view head, std::string_view start)
{
    const std::size_t at = head.find(start);
    return at == npos ? "" : trim(head.substr(0, head.find('\r', at)).substr(at + start.size()));
}

std::optional<std::string> withoutChunks(std::string_view rest)
{
    std::string body;
    for (std::size_t end = rest.find("\r\n"); end != npos; end = rest.find("\r\n")) {
        const std::size_t length = lengthIn(rest.substr(0, end), 16);
        rest.remove_prefix(end + 2);
        if (length == 0) {
            return body;
        }
        if (length > rest.size() || rest.size() - length < 2) {
            break;
        }
        body += rest.substr(0, length);
        rest.remove_prefix(length + 2);
    }
    return std::nullopt;
}

std::optional<std::string> bodyIfWhole(std::string_view answer, bool hasEnded)
{
    const std::size_t end = answer.substr(0, longestHead).find("\r\n\r\n");
    if (!std::string_view("HTTP/1.").starts_with(answer.substr(0, 7)) || (end == npos && answer.size() > longestHead)) {
        refuse();
    }
    if (end == npos) {
        return std::nullopt;
    }
    const std::string head = lowerCase(answer.substr(0, end));
    requireHttpSuccess(fieldOf(head, " ").substr(0, 3));
    if (const std::string_view coding = fieldOf(head, "\ncontent-encoding:"); !coding.empty() && coding != "identity") {
        throw Error("it compresses its page unasked. Have curl read it, with the option `compressed`.");
    }
    const std::string_view rest = answer.substr(end + 4);
    if (fieldOf(head, "\ntransfer-encoding:") == "chunked") {
        return hasEnded || rest.ends_with("\r\n\r\n") ? withoutChunks(rest) : std::nullopt;
    }
    const std::string_view given = fieldOf(head, "\ncontent-length:");
    const std::size_t length = given.empty() ? rest.size() : lengthIn(given, 10);
    return (given.empty() ? hasEnded : rest.size() >= length) ? std::optional<std::string>(rest.substr(0, length))
                                                              : std::nullopt;
}

} // namespace

void requireHttpSuccess(std::string_view status)
{
    if (status == "200") {
        return;
    }
    const char* advice = "Check the URL.";
    if (status.starts_with('3')) {
        advice = "Redirects are not followed, so give the URL that it leads to, with any slash at its end.";
    } else if (status == "401" || status == "403") {
        advice = "Put a user or a token as curl's options in ~/.config/feedgauge/curl/HOST on this node.";
    }
    throw Error("it answers with status " + printable(status) + ". " + advice);
}

std::optional<std::string> bodyOfAnswer(std::string_view answer, bool hasEnded)
{
    std::optional<std::string> body = bodyIfWhole(answer, hasEnded);
    if (!body && hasEnded) {
        throw Error("it closed the connection before its page was whole. Check the port, and its own log.");
    }
    return body;
}

} // namespace fg

#include "core/exchange/secrets.h"

#include "core/measure/text.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

namespace fg {
namespace {

/// How their names end, in lower case: elbencho's, fio's, and those of variables and settings.
constexpr auto endings =
    std::to_array<std::string_view>({"s3key", "s3sessiontoken", "s3sseckey", "s3credlist", "s3_key", "s3_keyid",
                                     "sse_customer_key", "http_pass", "access_key", "access_key_id", "secret_key",
                                     "secret", "password", "auth_token", "security_token", "session_token"});

constexpr std::string_view quoting = "\\\"'";

/// Reads what follows a name, in a command, an INI or YAML line, JSON, or a command inside CSV or JSON.
class Assignment {
public:
    Assignment(std::string_view text, std::size_t endOfName) : text_(text), at_(endOfName) {}

    /// Only an option takes its value after a mere blank.
    std::optional<std::string_view> value(bool isOption)
    {
        const std::string_view ofName = takeWhile(quoting);
        const bool spaced = skipBlanks();
        const bool isKey = take(":");
        if (!isKey && !take("=") && !(spaced && isOption)) {
            return std::nullopt;
        }
        skipBlanks();
        for (const std::string_view mark : std::to_array<std::string_view>({ofName, "\"", "'", "\\\""})) {
            if (!mark.empty() && take(mark)) {
                return upTo(mark);
            }
        }
        // JSON has a null, a number or a list here, and a command its next option.
        if ((isKey && !ofName.empty()) || take("--")) {
            return std::nullopt;
        }
        return word();
    }

private:
    bool take(std::string_view part)
    {
        const bool found = text_.substr(at_).starts_with(part);
        at_ += found ? part.size() : 0;
        return found;
    }

    std::string_view takeWhile(std::string_view letters)
    {
        const std::size_t from = at_;
        while (at_ < text_.size() && letters.find(text_[at_]) != std::string_view::npos &&
               !text_.substr(at_).starts_with("\\\n")) {
            ++at_;
        }
        return text_.substr(from, at_ - from);
    }

    bool skipBlanks()
    {
        const std::size_t from = at_;
        while (take(" ") || take("\t") || take("\\\n")) {
        }
        return at_ > from;
    }

    [[nodiscard]] std::string_view upTo(std::string_view mark) const
    {
        std::size_t end = at_;
        while (end < text_.size() && text_[end] != '\n' && !text_.substr(end).starts_with(mark)) {
            ++end;
        }
        return text_.substr(at_, end - at_);
    }

    [[nodiscard]] std::string_view word() const
    {
        std::size_t end = at_;
        // JSON may write a slash as \/.
        while (end < text_.size() && (std::string_view(" \t\r\n\"'\\").find(text_[end]) == std::string_view::npos ||
                                      text_.substr(end).starts_with("\\/"))) {
            ++end;
        }
        return text_.substr(at_, end - at_);
    }

    std::string_view text_;
    std::size_t at_;
};

bool isInOption(std::string_view lower, std::size_t at)
{
    constexpr std::size_t longestName = 40;
    const std::string_view before = lower.substr(at - std::min(at, longestName), std::min(at, longestName));
    return before.substr(before.find_last_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") + 1).starts_with("--");
}

/// The end of each, by its start.
std::map<std::size_t, std::size_t> secretsIn(std::string_view text)
{
    const std::string lower = lowerCase(text);
    std::map<std::size_t, std::size_t> found;
    for (const std::string_view ending : endings) {
        for (std::size_t at = lower.find(ending); at != std::string::npos;) {
            std::size_t end = at + ending.size();
            if (const auto value = Assignment(text, end).value(isInOption(lower, at)); value && !value->empty()) {
                const auto start = static_cast<std::size_t>(value->begin() - text.begin());
                end = start + value->size();
                if (*value != inPlaceOfASecret) {
                    found[start] = std::max(found[start], end);
                }
            }
            at = lower.find(ending, end);
        }
    }
    return found;
}

} // namespace

bool removeSecrets(SourceFile& file)
{
    const std::map<std::size_t, std::size_t> secrets = secretsIn(file.text);
    // A terminal's title holds the command too, and is only in the bytes.
    if (secrets.empty() && (file.bytes == file.text || secretsIn(file.bytes).empty())) {
        return false;
    }
    std::string text;
    std::size_t done = 0;
    for (const auto& [start, end] : secrets) {
        if (start >= done) {
            text.append(file.text, done, start - done).append(inPlaceOfASecret);
        }
        done = std::max(done, end);
    }
    file.bytes = file.text = text.append(file.text, done);
    return true;
}

} // namespace fg

#include "agents/telemetry/counter_text.h"

#include <charconv>

namespace fg {
namespace {

bool isSpace(char character)
{
    return character == ' ' || character == '\t' || character == '\n' || character == '\r';
}

} // namespace

bool takeWholeLine(std::string_view& text, std::string_view& line)
{
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) {
        return false;
    }
    line = text.substr(0, end);
    text.remove_prefix(end + 1);
    return true;
}

std::string_view takeWord(std::string_view& line)
{
    std::size_t start = 0;
    while (start < line.size() && isSpace(line[start])) {
        ++start;
    }
    std::size_t end = start;
    while (end < line.size() && !isSpace(line[end])) {
        ++end;
    }
    const std::string_view word(line.data() + start, end - start);
    line.remove_prefix(end);
    return word;
}

std::optional<std::uint64_t> counterIn(std::string_view word)
{
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc{} && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

std::vector<std::uint64_t> countersIn(std::string_view line)
{
    std::vector<std::uint64_t> numbers;
    numbers.reserve(16);
    while (const std::optional<std::uint64_t> number = counterIn(takeWord(line))) {
        numbers.push_back(*number);
    }
    return numbers;
}

std::string_view restOfLine(std::string_view text, std::string_view label)
{
    for (std::string_view line; takeWholeLine(text, line);) {
        if (line.starts_with(label)) {
            return line.substr(label.size());
        }
    }
    return {};
}

std::optional<std::uint64_t> counterAfter(std::string_view text, std::string_view label)
{
    std::string_view rest = restOfLine(text, label);
    return counterIn(takeWord(rest));
}

} // namespace fg

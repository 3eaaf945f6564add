#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

// The words of a trace's lines. There are many millions, so nothing here allocates.
namespace fg::tracing {

/// A spreadsheet parts cells with tabs or semicolons.
constexpr bool isGap(char each)
{
    return each == ' ' || each == '\t' || each == ';';
}

constexpr std::string_view withoutGaps(std::string_view text)
{
    for (; !text.empty() && isGap(text.front()); text.remove_prefix(1)) {
    }
    for (; !text.empty() && isGap(text.back()); text.remove_suffix(1)) {
    }
    return text;
}

/// Both return nothing when no word is left.
constexpr std::string_view takeFirst(std::string_view& rest)
{
    rest = withoutGaps(rest);
    const std::string_view word(rest.begin(), std::ranges::find_if(rest, isGap));
    rest.remove_prefix(word.size());
    return word;
}

constexpr std::string_view takeLast(std::string_view& rest)
{
    rest = withoutGaps(rest);
    const std::string_view word(std::find_if(rest.rbegin(), rest.rend(), isGap).base(), rest.end());
    rest.remove_suffix(word.size());
    return word;
}

/// In any case. `lower` is in lower case.
constexpr bool isWord(std::string_view word, std::string_view lower)
{
    return std::ranges::equal(word, lower, {},
                              [](char each) { return each >= 'A' && each <= 'Z' ? each - 'A' + 'a' : each; });
}

template <class Number = std::uint64_t>
std::optional<Number> numberIn(std::string_view word)
{
    Number number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

} // namespace fg::tracing

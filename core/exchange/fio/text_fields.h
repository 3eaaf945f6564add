#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// The pieces of a line of fio's text.
namespace fg {

inline bool has(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

/// What follows the first `mark`, and what precedes it.
std::optional<std::string_view> textAfter(std::string_view text, std::string_view mark);
std::string_view textBefore(std::string_view text, std::string_view mark);
std::string_view lastWord(std::string_view text);

/// The number that the text starts with, after blanks.
std::optional<std::uint64_t> wholeNumberAt(std::string_view text);

/// A number with its prefix and unit: "3038.4k", "24.3GiB/s", "422959 B/s".
struct FioAmount {
    double value = 0;
    /// What its prefix and unit multiply by.
    double scale = 1;
    bool endsInPointZero = false;

    /// Early versions of 3 round 11.96 to "11.0". This adds the lost 1 where another figure shows that it was lost.
    [[nodiscard]] double carried(std::optional<double> other) const;
};

/// The amount that the text starts with, after blanks. Rates in bits come as bytes. A prefix without an "i" is a power
/// of `base`.
std::optional<FioAmount> amountAt(std::string_view text, double base = 1000);
std::optional<double> valueAfter(std::string_view text, std::string_view mark, double base = 1000);

} // namespace fg

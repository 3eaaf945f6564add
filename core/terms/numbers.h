#pragma once

#include "core/measure/error.h"
#include "core/measure/quantity.h"

#include <optional>
#include <string>
#include <string_view>

// Numbers as people type them, wherever they live. The parsers throw BadInput with the cause and a right spelling. The
// caller adds where the text came from.
namespace fg {

/// Refuses with an example, for which a caller may have a better one.
class Misspelt : public BadInput {
public:
    Misspelt(const std::string& why, std::string_view example)
        : BadInput(why + ". Write it like " + std::string(example) + "."), cause(why)
    {
    }

    std::string cause;
};

/// A number and the words on either side of it.
struct WrittenNumber {
    std::string before;
    double value = 0;
    std::string after;
};

/// What to make of "1,250" and "1.250".
enum class LoneMark : std::uint8_t {
    Refuse,
    Decimals,
    Thousands,
    /// For what has no use for three decimals from 10 up: "160,000" is thousands, but "1,250" and "12,500k" are
    /// refused.
    ThousandsFromTen,
    /// "1,250" is thousands too. Only "1,250k" is refused.
    ThousandsUnlessScaled,
};

WrittenNumber splitWritten(std::string_view text, std::string_view example, LoneMark mark = LoneMark::Refuse);
/// For a number that can be read. Throws if it is one like "12.290", whatever its size.
void requireNoLoneMark(std::string_view text);
/// Of "k", "Mio" or "billion", in any letter case; 1 for no word.
std::optional<double> magnitudeOf(std::string_view word);
/// Throws for what is too large to be meant.
double plausible(double value, std::string_view text);

double parseNumber(std::string_view text);
double parseWhole(std::string_view text);
/// A number without a sign that is above 0 and at most `shareUpTo` may be meant as a share of one, and is refused.
double parsePercent(std::string_view text, double shareUpTo);
double parseSize(std::string_view text);
/// Bytes per second.
double parseRate(std::string_view text);
/// Nanoseconds.
double parseTime(std::string_view text);
double parsePerSecond(std::string_view text);

/// Reads back as exactly this value: 2.125 is "2.1250", as "2.125" could be two thousand.
std::string spellNumber(double value);
/// "1,250,000.5", with trailing zeros only up to `leastDecimals`.
std::string formatGrouped(double value, int leastDecimals = 0, int mostDecimals = 6);
/// Three significant digits in powers of 1000, as storage is sold: "30.0 TB".
std::string formatSold(double bytes);

} // namespace fg

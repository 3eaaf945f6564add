#include "core/analysis/decision/vendor_units.h"

#include "core/measure/quantity.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace fg {
namespace {

/// Three significant digits, and the prefix that goes with them: "10.0 G".
std::string withPrefix(double value)
{
    constexpr auto prefixes = std::to_array<std::string_view>({"", "k", "M", "G", "T", "P", "E"});
    std::size_t step = 0;
    for (; value >= 999.5 && step + 1 < prefixes.size(); ++step) {
        value /= 1000;
    }
    const int decimals = step == 0 ? 0 : (value < 99.95 ? 1 : 0) + (value < 9.995 ? 1 : 0);
    return fmt::format("{:.{}f} {}", value, decimals, prefixes.at(step));
}

} // namespace

std::string wholeText(double value)
{
    std::string digits = fmt::format("{:.0f}", value);
    for (std::size_t at = digits.size(); at > 3; at -= 3) {
        digits.insert(at - 3, ",");
    }
    return digits;
}

std::string countedText(double count, std::string_view noun)
{
    return fmt::format("{} {}{}", wholeText(count), noun, count == 1 ? "" : "s");
}

std::string blockText(double bytes)
{
    if (bytes < kib) {
        return fmt::format("{:.0f} B", bytes);
    }
    return bytes < mib ? fmt::format("{:.4g} KiB", bytes / kib) : fmt::format("{:.4g} MiB", bytes / mib);
}

std::string decimalBytesText(double bytes)
{
    return withPrefix(bytes) + "B";
}

std::string decimalRateText(double bytesPerSecond)
{
    return withPrefix(bytesPerSecond) + "B/s";
}

std::string bitRateText(double bytesPerSecond)
{
    return withPrefix(8 * bytesPerSecond) + "b/s";
}

std::string listText(std::span<const std::string> items, std::string_view last)
{
    if (items.size() < 2) {
        return join(items, "");
    }
    return fmt::format("{} {} {}", join(items.first(items.size() - 1), ", "), last, items.back());
}

} // namespace fg

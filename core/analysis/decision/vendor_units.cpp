#include "core/analysis/decision/vendor_units.h"

#include "core/measure/quantity.h"
#include "core/measure/text.h"
#include "core/terms/numbers.h"

#include <fmt/core.h>

namespace fg {

std::string wholeText(double value)
{
    return formatGrouped(value, 0, 0);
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

std::string decimalRateText(double bytesPerSecond)
{
    return formatSold(bytesPerSecond) + "/s";
}

std::string bitRateText(double bytesPerSecond)
{
    return replaceAll(formatSold(8 * bytesPerSecond), "B", "b/s");
}

} // namespace fg

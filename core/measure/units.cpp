#include "core/measure/units.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

namespace fg {
namespace {

struct Suffix {
    std::string_view name;
    std::int64_t factor;
};

constexpr std::int64_t kilo = 1'000;
constexpr std::int64_t mega = 1'000'000;
constexpr std::int64_t giga = 1'000'000'000;
constexpr std::int64_t minute = 60 * giga;
constexpr std::int64_t hour = 60 * minute;

// clang-format off
constexpr auto sizeSuffixes = std::to_array<Suffix>({
    {"", 1}, {"b", 1}, {"byte", 1}, {"bytes", 1},
    {"k", kib}, {"ki", kib}, {"kib", kib}, {"kb", kilo},
    {"m", mib}, {"mi", mib}, {"mib", mib}, {"mb", mega},
    {"g", gib}, {"gi", gib}, {"gib", gib}, {"gb", giga},
    {"t", tib}, {"ti", tib}, {"tib", tib}, {"tb", kilo * giga},
    {"p", kib * tib}, {"pi", kib * tib}, {"pib", kib * tib}, {"pb", mega * giga},
});
constexpr auto timeSuffixes = std::to_array<Suffix>({
    {"ns", 1}, {"us", kilo}, {"µs", kilo}, {"μs", kilo}, {"usec", kilo}, {"ms", mega}, {"msec", mega},
    {"s", giga}, {"sec", giga}, {"secs", giga}, {"second", giga}, {"seconds", giga},
    {"m", minute}, {"min", minute}, {"mins", minute}, {"minute", minute}, {"minutes", minute},
    {"h", hour}, {"hr", hour}, {"hour", hour}, {"hours", hour}, {"d", 24 * hour}, {"day", 24 * hour},
    {"days", 24 * hour},
});
constexpr auto bitPrefixes = std::to_array<Suffix>({
    {"", 1}, {"k", kilo}, {"m", mega}, {"g", giga}, {"t", kilo * giga}, {"ki", kib}, {"mi", mib}, {"gi", gib}, {"ti", tib},
});
constexpr auto decimalSizeSteps = std::to_array<Suffix>({
    {"B", 1}, {"kB", kilo}, {"MB", mega}, {"GB", giga}, {"TB", kilo * giga},
});
constexpr auto sizeSteps = std::to_array<Suffix>({
    {"B", 1}, {"KiB", kib}, {"MiB", mib}, {"GiB", gib}, {"TiB", tib}, {"PiB", kib * tib},
});
constexpr auto timeSteps = std::to_array<Suffix>({
    {"ns", 1}, {"µs", kilo}, {"ms", mega}, {"s", giga}, {"min", minute}, {"h", hour},
});
constexpr auto countSteps = std::to_array<Suffix>({{"", 1}, {"k", kilo}, {"M", mega}, {"G", giga}});
// clang-format on

/// A decimal number, exactly: digits / scale.
struct Number {
    __uint128_t digits = 0;
    __uint128_t scale = 1;
    std::string suffix;
};

std::string withoutSpaces(std::string_view text)
{
    std::string compact = lowerCase(text);
    for (const std::string_view space : {" ", "\t", "_", "\u00a0", "\u202f", "\u2009"}) {
        compact = replaceAll(compact, space, "");
    }
    return compact;
}

Number splitNumber(std::string_view text, std::string_view example)
{
    constexpr std::size_t longestText = 64;
    constexpr int mostDigits = 21;
    if (text.size() > longestText) {
        throw BadInput(fmt::format("{} is too long for a number. Write it like {}.", quote(text), example));
    }
    const std::string compact = withoutSpaces(text);
    if (compact.find(',') != std::string::npos) {
        throw BadInput(fmt::format("the comma in {} could mark decimals or thousands. Use a point for decimals, and "
                                   "no mark between thousands.",
                                   quote(text)));
    }
    if (compact.starts_with('-')) {
        throw BadInput(fmt::format("{} is negative. Write it like {}.", quote(text), example));
    }
    Number number;
    int digitCount = 0;
    bool afterPoint = false;
    std::size_t at = 0;
    for (; at < compact.size(); ++at) {
        const char letter = compact[at];
        if (letter == '.' && !afterPoint) {
            afterPoint = true;
        } else if (letter >= '0' && letter <= '9') {
            number.digits = (number.digits * 10) + static_cast<unsigned>(letter - '0');
            number.scale *= afterPoint ? 10 : 1;
            ++digitCount;
        } else {
            break;
        }
    }
    if (digitCount == 0) {
        throw BadInput(fmt::format("{} does not start with a number. Write it like {}.", quote(text), example));
    }
    if (digitCount > mostDigits) {
        throw BadInput(fmt::format("{} has too many digits. Write it like {}.", quote(text), example));
    }
    number.suffix = compact.substr(at);
    return number;
}

std::int64_t scaled(const Number& number, std::int64_t factor, std::string_view text)
{
    const __uint128_t value = ((number.digits * static_cast<__uint128_t>(factor)) + (number.scale / 2)) / number.scale;
    if (value > static_cast<__uint128_t>(std::numeric_limits<std::int64_t>::max())) {
        throw BadInput(fmt::format("{} is too large. Use a smaller value.", quote(text)));
    }
    return static_cast<std::int64_t>(value);
}

std::string spellIn(std::int64_t value, std::span<const Suffix> steps)
{
    Suffix best = steps.front();
    for (const Suffix& step : steps) {
        if (value != 0 && value % step.factor == 0) {
            best = step;
        }
    }
    return fmt::format("{}{}", value / best.factor, best.name);
}

std::string formatIn(double value, std::span<const Suffix> steps, std::string_view separator)
{
    Suffix best = steps.front();
    for (const Suffix& step : steps) {
        // From 0.9995 up, three digits round to a whole step.
        if (std::abs(value) >= 0.9995 * static_cast<double>(step.factor)) {
            best = step;
        }
    }
    const double shown = value / static_cast<double>(best.factor);
    int decimals = std::abs(shown) < 9.995 ? 2 : 1;
    if (std::abs(shown) >= 99.95 || (best.factor == 1 && shown == std::floor(shown))) {
        decimals = 0;
    }
    return fmt::format("{:.{}f}{}{}", shown, decimals, separator, best.name);
}

} // namespace

Bytes parseBytes(std::string_view text)
{
    const Number number = splitNumber(text, "\"4KiB\" or \"1.5GB\"");
    if (number.suffix.ends_with("/s") || number.suffix.ends_with("ps") ||
        number.suffix.find("bit") != std::string::npos) {
        throw BadInput(fmt::format("{} is a rate or is in bits, and a size in bytes is needed. Write it like \"4KiB\".",
                                   quote(text)));
    }
    const auto* suffix = std::ranges::find(sizeSuffixes, number.suffix, &Suffix::name);
    if (suffix == sizeSuffixes.end()) {
        throw BadInput(fmt::format("{} has an unknown unit. Use B, KiB, MiB, GiB, TiB or PiB (powers of 1024), or kB, "
                                   "MB, GB, TB or PB (powers of 1000).",
                                   quote(text)));
    }
    return Bytes{static_cast<std::uint64_t>(scaled(number, suffix->factor, text))};
}

Duration parseDuration(std::string_view text)
{
    const Number number = splitNumber(text, "\"60s\" or \"323ms\"");
    if (number.suffix.empty() && number.digits == 0) {
        return 0s;
    }
    const auto* suffix = std::ranges::find(timeSuffixes, number.suffix, &Suffix::name);
    if (suffix == timeSuffixes.end()) {
        throw BadInput(fmt::format("{} has {} unit. Use ns, us, ms, s, min or h, in quotes: \"60s\".", quote(text),
                                   number.suffix.empty() ? "no" : "an unknown"));
    }
    return Duration(scaled(number, suffix->factor, text));
}

std::int64_t parseCount(std::string_view text)
{
    const Number number = splitNumber(text, "32");
    if (!number.suffix.empty() || number.digits % number.scale != 0) {
        throw BadInput(fmt::format("{} is not a whole number. Write digits alone, like 32.", quote(text)));
    }
    // "20.000" is twenty thousand to half of the world.
    if (number.scale == kilo) {
        throw BadInput(fmt::format("the point in {} could mark decimals or thousands. Write digits alone, like 20000.",
                                   quote(text)));
    }
    return scaled(number, 1, text);
}

std::int64_t parseThousandths(std::string_view text)
{
    const Number number = splitNumber(text, "2.5");
    if (!number.suffix.empty() && number.suffix != ":1" && number.suffix != "x") {
        throw BadInput(fmt::format("{} is not a number. Write it like 2.5.", quote(text)));
    }
    return scaled(number, kilo, text);
}

Bytes parseByteRate(std::string_view text)
{
    constexpr std::string_view example = "\"500MB/s\" for bytes, or \"4Gbit/s\" for bits";
    const Number number = splitNumber(text, example);
    std::string_view unit = number.suffix;
    const auto strip = [&](std::string_view ending) {
        const bool has = unit.ends_with(ending);
        unit.remove_suffix(has ? ending.size() : 0);
        return has;
    };
    const bool perSecond = strip("/s") || strip("/sec") || strip("ps");
    // Here alone letter case matters: it is all that tells 400Gb/s from 400GB/s.
    const bool binary = unit.ends_with("ib") && lowerCase(text) == text;
    const bool capital = text.find('B') != std::string_view::npos || binary;
    const bool bits = strip("bits") || strip("bit") || (!capital && strip("b"));
    const auto suffixes = bits ? std::span<const Suffix>(bitPrefixes) : std::span<const Suffix>(sizeSuffixes);
    const auto suffix = std::ranges::find(suffixes, unit, &Suffix::name);
    if (!perSecond || suffix == suffixes.end()) {
        throw BadInput(fmt::format("{} is not a rate of bytes or bits. Write it like {}.", quote(text), example));
    }
    const bool allSmall = lowerCase(text) == text && number.suffix.find("b/s") != std::string::npos && !binary;
    if (allSmall || text.find("BPS") != std::string_view::npos) {
        throw BadInput(fmt::format("{} could be bytes or bits. Write it like {}.", quote(text), example));
    }
    return Bytes{static_cast<std::uint64_t>(scaled(number, suffix->factor, text)) / (bits ? 8 : 1)};
}

std::string spellThousandths(std::int64_t thousandths)
{
    return fmt::format("{}", static_cast<double>(thousandths) / kilo);
}

std::string spellByteRate(Bytes perSecond)
{
    const auto value = static_cast<std::int64_t>(perSecond.count);
    const std::string binary = spellIn(value, sizeSteps);
    const std::string decimal = spellIn(value, decimalSizeSteps);
    return (decimal.size() < binary.size() ? decimal : binary) + "/s";
}

std::string spell(Bytes size)
{
    return spellIn(static_cast<std::int64_t>(size.count), sizeSteps);
}

std::string spell(Duration duration)
{
    return duration == 0s ? "0s" : replaceAll(spellIn(duration.count(), timeSteps), "µ", "u");
}

std::string format(Bytes size)
{
    return formatIn(static_cast<double>(size.count), sizeSteps, " ");
}

std::string format(Duration duration)
{
    return format(static_cast<double>(duration.count()), Unit::Nanoseconds);
}

std::string format(double value, Unit unit)
{
    switch (unit) {
    case Unit::Nanoseconds:
        return formatIn(value, timeSteps, " ");
    case Unit::BytesPerSecond:
        return formatIn(value, sizeSteps, " ") + "/s";
    case Unit::PerSecond:
        return formatIn(value, countSteps, "") + "/s";
    case Unit::Number:
        // An endpoint's metric can be of any size, such as a latency in seconds.
        return std::abs(value) < 0.1 ? fmt::format("{:.3g}", value) : formatIn(value, countSteps, "");
    case Unit::Size:
        return formatIn(value, sizeSteps, " ");
    case Unit::Celsius:
        return fmt::format("{:.0f} °C", value);
    case Unit::Watts:
        return fmt::format("{:.0f} W", value);
    case Unit::Percent:
        break;
    }
    return fmt::format("{:.1f}%", value);
}

std::string formatClock(Duration duration)
{
    const std::int64_t rounded = std::chrono::round<std::chrono::seconds>(duration).count();
    const std::int64_t total = std::abs(rounded);
    const std::string_view sign = rounded < 0 ? "-" : "";
    if (total >= 3600) {
        return fmt::format("{}{}:{:02}:{:02}", sign, total / 3600, total / 60 % 60, total % 60);
    }
    return fmt::format("{}{}:{:02}", sign, total / 60, total % 60);
}

} // namespace fg

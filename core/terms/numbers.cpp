#include "core/terms/numbers.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>

namespace fg {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::size_t longestNumber = 64;

struct Magnitude {
    std::string_view word;
    double factor;
};

// clang-format off
constexpr auto magnitudes = std::to_array<Magnitude>({
    {"", 1}, {"k", 1e3}, {"thousand", 1e3}, {"tsd", 1e3}, {"lakh", 1e5}, {"crore", 1e7},
    {"m", 1e6}, {"mn", 1e6}, {"mio", 1e6}, {"mln", 1e6}, {"million", 1e6}, {"millions", 1e6}, {"millionen", 1e6},
    {"g", 1e9}, {"bn", 1e9}, {"mrd", 1e9}, {"billion", 1e9}, {"万", 1e4}, {"億", 1e8}, {"亿", 1e8},
});
// clang-format on

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

[[noreturn]] void refuse(std::string_view text, std::string_view cause, std::string_view example)
{
    throw Misspelt(fmt::format("{} {}", quote(text), cause), example);
}

std::string withPlainMarks(std::string_view text)
{
    std::string plain(text);
    for (const std::string_view space : {"\t", "\u00a0", "\u2007", "\u2009", "\u200a", "\u202f"}) {
        plain = replaceAll(plain, space, " ");
    }
    for (const std::string_view dash : {"−", "–", "—"}) {
        plain = replaceAll(plain, dash, "-");
    }
    plain = replaceAll(plain, "’", "'");
    // A price list's way to say that there are no cents.
    return std::string(trim(replaceAll(replaceAll(plain, ",-", ",00"), ".-", ".00")));
}

/// In threes, or as in India: twos before the last three.
bool isGrouped(std::string_view whole)
{
    const std::size_t at = whole.find_first_not_of(digits);
    if (at == std::string_view::npos) {
        return true;
    }
    const std::vector<std::string_view> groups = split(whole, whole[at]);
    const std::size_t width = groups[1].size();
    const auto fits = [&](std::string_view group) { return group.size() == width; };
    const auto isWhole = [](std::string_view group) { return std::ranges::all_of(group, isDigit); };
    return at > 0 && at <= width && whole.front() != '0' && (width == 2 || width == 3) && groups.back().size() == 3 &&
           std::all_of(groups.begin() + 1, groups.end() - 1, fits) && std::ranges::all_of(groups, isWhole);
}

[[noreturn]] void refuseLoneMark(std::string_view text, std::string_view figure, std::size_t at)
{
    const std::string thousands = std::string(figure.substr(0, at)).append(figure.substr(at + 1));
    const std::string decimals = spellNumber(std::stoi(thousands) / 1000.0);
    throw BadInput(
        fmt::format("the {} in {} could mark thousands or decimals. Write {} for the one, or {} for the other.",
                    figure[at] == ',' ? "comma" : "point", quote(text), quote(replaceAll(text, figure, thousands)),
                    quote(replaceAll(text, figure, decimals))));
}

/// As "k", "M€", "kEUR" and "Mio. €" do, and "GBP" does not.
bool startsWithMagnitude(std::string_view words)
{
    const auto isLetter = [](char letter) { return std::isalpha(static_cast<unsigned char>(letter)) != 0; };
    const std::string lower = lowerCase(words);
    if (lower.size() == 3 && std::ranges::all_of(lower, isLetter)) {
        return magnitudeOf(lower).has_value();
    }
    const auto begins = [&](const Magnitude& each) { return !each.word.empty() && lower.starts_with(each.word); };
    return lower.starts_with('b') || std::ranges::any_of(magnitudes, begins);
}

/// Where the decimals begin, or npos.
std::size_t decimalMarkIn(std::string_view text, std::string_view figure, std::string_view after, LoneMark lone)
{
    const std::size_t last = figure.find_last_of(".,");
    if (last == std::string_view::npos || figure.find(figure[last]) != last) {
        return std::string_view::npos;
    }
    if (figure.find_first_not_of(digits) != last || !isGrouped(figure) || lone == LoneMark::Decimals) {
        return last;
    }
    const bool isLarge = lone == LoneMark::ThousandsUnlessScaled || (lone == LoneMark::ThousandsFromTen && last > 1);
    const bool isSure = isLarge && !startsWithMagnitude(after);
    if (lone != LoneMark::Thousands && !isSure) {
        refuseLoneMark(text, figure, last);
    }
    return std::string_view::npos;
}

/// Of "e6" at the start, or 0. "2EB" has none.
std::size_t exponentLength(std::string_view rest)
{
    const std::size_t first = rest.size() > 1 && (rest[1] == '+' || rest[1] == '-') ? 2 : 1;
    if (rest.size() <= first || (rest[0] != 'e' && rest[0] != 'E') || !isDigit(rest[first])) {
        return 0;
    }
    return std::min(rest.find_first_not_of(digits, first), rest.size());
}

/// Without words before it, and without spaces in its unit.
WrittenNumber withUnit(std::string_view text, std::string_view example, LoneMark mark = LoneMark::Refuse)
{
    WrittenNumber number = splitWritten(text, example, mark);
    if (!number.before.empty()) {
        refuse(text, "does not start with a number", example);
    }
    number.after = replaceAll(number.after, " ", "");
    return number;
}

/// Units are those of the rest of a plan, so `parseUnit` asks its parsers what one of them is worth.
template <class Parse>
double inUnits(std::string_view text, std::string_view what, std::string_view example, const Parse& parseUnit)
{
    const WrittenNumber number = withUnit(text, example);
    if (number.after.empty()) {
        if (number.value != 0) {
            refuse(text, "has no unit", example);
        }
        return 0;
    }
    double factor = 0;
    try {
        factor = parseUnit(number.after);
    } catch (const BadInput& problem) {
        const bool isEither = std::string_view(problem.what()).find("could be bytes") != std::string_view::npos;
        refuse(text, isEither ? "could be bytes or bits" : fmt::format("is not {}", what), example);
    }
    return plausible(number.value * factor, text);
}

double scaledByWord(const WrittenNumber& number, std::string_view text, std::string_view what, std::string_view example)
{
    const std::optional<double> factor = magnitudeOf(number.after);
    if (!factor) {
        refuse(text, fmt::format("is not {}", what), example);
    }
    return plausible(number.value * *factor, text);
}

} // namespace

WrittenNumber splitWritten(std::string_view text, std::string_view example, LoneMark mark)
{
    if (text.size() > longestNumber) {
        refuse(text, "is too long for a number", example);
    }
    const std::string plain = withPlainMarks(text);
    std::size_t start = plain.find_first_of(digits);
    if (start == std::string::npos) {
        refuse(text, "is not a number", example);
    }
    // The point of ".5", but not that of "Rs.5".
    if (start > 0 && (plain[start - 1] == '.' || plain[start - 1] == ',') &&
        (start == 1 || std::isalpha(static_cast<unsigned char>(plain[start - 2])) == 0)) {
        --start;
    }
    WrittenNumber number{.before = std::string(trim(plain.substr(0, start)))};
    if (number.before.find_first_of("-(") != std::string::npos) {
        refuse(text, "is negative", example);
    }
    const std::size_t end = plain.find_last_of(digits, plain.find_first_not_of("0123456789.,' _", start)) + 1;
    const std::string_view figure = std::string_view(plain).substr(start, end - start);
    const std::size_t exponent = exponentLength(std::string_view(plain).substr(end));
    number.after = trim(plain.substr(end + exponent));

    const std::size_t point = decimalMarkIn(plain, figure, number.after, exponent > 0 ? LoneMark::Decimals : mark);
    std::string spelt(figure.substr(0, point));
    const std::string_view decimals = point == std::string_view::npos ? "0" : figure.substr(point + 1);
    if (!isGrouped(spelt) || !std::ranges::all_of(decimals, isDigit)) {
        refuse(text, "has marks that fit neither thousands nor decimals", example);
    }
    if (number.after.find_first_of("0123456789") != std::string::npos || number.after.starts_with('.') ||
        number.after.starts_with(',')) {
        refuse(text, "is not one number", example);
    }
    std::erase_if(spelt, std::not_fn(isDigit));
    spelt = fmt::format("0{}.{}{}", spelt, decimals, plain.substr(end, exponent));
    if (std::from_chars(spelt.data(), spelt.data() + spelt.size(), number.value).ec != std::errc{}) {
        refuse(text, "is too large or too small", example);
    }
    return number;
}

void requireNoLoneMark(std::string_view text)
{
    splitWritten(text, "1250", LoneMark::Refuse);
}

std::optional<double> magnitudeOf(std::string_view word)
{
    const std::string lower =
        lowerCase(word.size() > 1 && word.ends_with('.') ? word.substr(0, word.size() - 1) : word);
    const auto* found = std::ranges::find(magnitudes, lower, &Magnitude::word);
    return found == magnitudes.end() ? std::nullopt : std::optional(found->factor);
}

double plausible(double value, std::string_view text)
{
    // A hundred exabytes.
    if (value > 1e20) {
        throw BadInput(fmt::format("{} is too large. Check its digits and its unit.", quote(text)));
    }
    if (value > 0 && value < 1e-9) {
        throw BadInput(fmt::format("{} is too small. Check its digits and its unit.", quote(text)));
    }
    return value;
}

double parseNumber(std::string_view text)
{
    return scaledByWord(withUnit(text, "2.5"), text, "a plain number", "2.5");
}

double parseWhole(std::string_view text)
{
    // Nobody writes a whole number with three decimals, unless "k" or the like follows.
    const bool isBare = withUnit(text, "1024", LoneMark::Thousands).after.empty();
    const double value =
        scaledByWord(withUnit(text, "1024", isBare ? LoneMark::Thousands : LoneMark::Refuse), text, "a count", "1024");
    if (std::abs(value - std::round(value)) > value * 1e-15) {
        refuse(text, "is not a whole number", "1024");
    }
    if (value > 1e15) {
        refuse(text, "is too large for a count", "1024");
    }
    return std::round(value);
}

double parsePercent(std::string_view text, double shareUpTo)
{
    const WrittenNumber number = withUnit(text, "\"80%\"", LoneMark::Decimals);
    const std::string unit = lowerCase(number.after);
    if (!unit.empty() && unit != "%" && unit != "％" && unit != "percent") {
        refuse(text, "is not a percentage", "\"80%\"");
    }
    if (unit.empty() && number.value > 0 && number.value <= shareUpTo) {
        throw BadInput(fmt::format("{0} could mean {1}% or {2}%. Write \"{1}%\" or \"{2}%\".", quote(text),
                                   formatGrouped(number.value), formatGrouped(100 * number.value)));
    }
    return plausible(number.value, text);
}

double parseSize(std::string_view text)
{
    return inUnits(text, "a size", R"("600TB" or "1.5 PiB")", [](const std::string& unit) {
        const std::string lower = lowerCase(unit);
        if (lower == "eb" || lower == "eib") {
            return lower == "eb" ? 1e18 : 0x1p60;
        }
        return static_cast<double>(parseBytes("1" + unit).count);
    });
}

double parseRate(std::string_view text)
{
    return inUnits(text, "a rate", R"("10GB/s" for bytes, or "400Gbit/s" for bits)",
                   [](const std::string& unit) { return static_cast<double>(parseByteRate("8" + unit).count) / 8; });
}

double parseTime(std::string_view text)
{
    return inUnits(text, "a time", R"("2ms" or "30min")",
                   [](const std::string& unit) { return static_cast<double>(parseDuration("1" + unit).count()); });
}

double parsePerSecond(std::string_view text)
{
    constexpr std::string_view example = R"("20000/s" or "100k")";
    WrittenNumber number = withUnit(text, example, LoneMark::ThousandsUnlessScaled);
    number.after = lowerCase(number.after);
    for (const std::string_view ending : {"/s", "/sec", "persecond", "iops", "ops", "op"}) {
        if (number.after.ends_with(ending)) {
            number.after.resize(number.after.size() - ending.size());
        }
    }
    return scaledByWord(number, text, "a number of operations per second", example);
}

std::string spellNumber(double value)
{
    const std::string text = fmt::format("{}", value);
    return text.find('.') != std::string::npos && isGrouped(text) ? text + "0" : text;
}

std::string formatGrouped(double value, int leastDecimals, int mostDecimals)
{
    std::string text = fmt::format("{:.{}f}", std::abs(value), mostDecimals);
    const std::size_t point = std::min(text.find('.'), text.size());
    while (text.size() > point + 1 + static_cast<std::size_t>(leastDecimals) && text.back() == '0') {
        text.pop_back();
    }
    text.resize(text.size() - (text.ends_with('.') ? 1 : 0));
    for (std::size_t at = point; at > 3; at -= 3) {
        text.insert(at - 3, ",");
    }
    return value < 0 && text.find_first_of("123456789") != std::string::npos ? "-" + text : text;
}

std::string formatSold(double bytes)
{
    constexpr auto units = std::to_array<std::string_view>({"B", "kB", "MB", "GB", "TB", "PB", "EB"});
    std::size_t step = 0;
    for (; bytes >= 999.5 && step + 1 < units.size(); ++step) {
        bytes /= 1000;
    }
    int decimals = bytes < 9.995 ? 2 : 1;
    if (bytes >= 99.95 || step == 0) {
        decimals = 0;
    }
    return fmt::format("{:.{}f} {}", bytes, decimals, units.at(step));
}

} // namespace fg

#include "core/exchange/fio/job_values.h"

#include "core/measure/text.h"

#include <array>
#include <charconv>
#include <cmath>

namespace fg {
namespace {

/// Doubles hold whole numbers exactly up to here, which is 8 PiB.
constexpr double largestNumber = 0x1p53;
/// It also bounds the nesting of brackets.
constexpr std::size_t longestValue = 200;

std::optional<double> factorOf(std::string_view unit, std::uint64_t kilo)
{
    if (unit.empty() || unit == "b") {
        return 1;
    }
    const std::size_t power = std::string_view("kmgtp").find(unit.front());
    const std::string_view rest = unit.substr(1);
    if (power == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "i" && rest != "ib")) {
        return std::nullopt;
    }
    return std::pow(static_cast<double>(rest == "ib" ? 2024 - kilo : kilo), static_cast<double>(power + 1));
}

/// Takes a whole number from the front of `text`, and leaves what follows it.
std::optional<double> takeDigits(std::string_view& text)
{
    const bool hexadecimal = text.starts_with("0x");
    const std::string_view digits = text.substr(hexadecimal ? 2 : 0);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, hexadecimal ? 16 : 10);
    text = std::string_view(end, digits.end());
    return error == std::errc() ? std::optional(static_cast<double>(value)) : std::nullopt;
}

/// Whole numbers, as in bc. Whatever goes wrong makes the result not a number.
class Arithmetic {
public:
    Arithmetic(std::string_view text, std::uint64_t kilo) : rest_(text), kilo_(kilo) {}

    double whole()
    {
        const double value = operand();
        return rest_.empty() ? value : NAN;
    }

private:
    bool accept(char sign)
    {
        const bool found = rest_.starts_with(sign);
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    double operand()
    {
        if (accept('(')) {
            const double value = sum();
            return accept(')') ? value : NAN;
        }
        const double value = takeDigits(rest_).value_or(NAN);
        const std::string_view unit = rest_.substr(0, rest_.find_first_of("+-*/%^)"));
        rest_.remove_prefix(unit.size());
        return value * factorOf(unit, kilo_).value_or(NAN);
    }

    double power()
    {
        const double base = operand();
        if (!accept('^')) {
            return base;
        }
        const double exponent = power();
        return std::isnan(base + exponent) ? NAN : std::pow(base, exponent);
    }

    double product()
    {
        double value = power();
        while (true) {
            if (accept('*')) {
                value *= power();
            } else if (accept('/')) {
                value = std::trunc(value / power());
            } else if (accept('%')) {
                value = std::fmod(value, power());
            } else {
                return value;
            }
        }
    }

    double sum()
    {
        double value = product();
        while (rest_.starts_with('+') || rest_.starts_with('-')) {
            const double sign = rest_.starts_with('+') ? 1 : -1;
            rest_.remove_prefix(1);
            value += sign * product();
        }
        return value;
    }

    std::string_view rest_;
    std::uint64_t kilo_;
};

} // namespace

std::optional<std::uint64_t> fioNumber(std::string_view text, std::uint64_t kilo)
{
    if (text.size() > longestValue) {
        return std::nullopt;
    }
    std::string lower = lowerCase(trim(text));
    if (lower.starts_with('(')) {
        std::erase(lower, ' ');
    }
    const double value = Arithmetic(lower, kilo).whole();
    return value >= 0 && value <= largestNumber ? std::optional(static_cast<std::uint64_t>(value)) : std::nullopt;
}

std::optional<Duration> fioTime(std::string_view text)
{
    constexpr auto units = std::to_array<std::pair<std::string_view, Duration>>({{"", 1s},
                                                                                 {"s", 1s},
                                                                                 {"m", 1min},
                                                                                 {"h", 1h},
                                                                                 {"d", 24h},
                                                                                 {"ms", 1ms},
                                                                                 {"msec", 1ms},
                                                                                 {"us", 1us},
                                                                                 {"usec", 1us}});
    const std::string lower = lowerCase(trim(text));
    std::string_view rest = lower;
    const std::optional<double> count = takeDigits(rest);
    for (const auto& [name, unit] : units) {
        if (count && rest == name && *count * static_cast<double>(unit.count()) < 0x1p62) {
            return static_cast<std::int64_t>(*count) * unit;
        }
    }
    return std::nullopt;
}

std::optional<double> fioDecimal(std::string_view text)
{
    text = trim(text);
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() && std::isfinite(value) && value >= 0 ? std::optional(value)
                                                                                           : std::nullopt;
}

} // namespace fg

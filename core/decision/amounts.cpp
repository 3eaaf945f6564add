#include "core/decision/amounts.h"

#include "core/analysis/decision/cost_model.h"
#include "core/measure/text.h"
#include "core/terms/money.h"
#include "core/terms/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

/// To four digits or to the last whole one, without zeroes after the point.
std::string digitsOf(double value)
{
    const int magnitude = value > 0 ? static_cast<int>(std::floor(std::log10(value))) : 0;
    return formatGrouped(value, 0, std::clamp(3 - magnitude, 0, 6));
}

int decimalsIn(std::string_view digits)
{
    const std::size_t point = digits.find('.');
    return point == std::string_view::npos ? 0 : static_cast<int>(digits.size() - point - 1);
}

} // namespace

std::string amountText(double value, std::string_view unit, std::string_view currency)
{
    if (unit == moneyUnit) {
        return formatMoney(value, currency);
    }
    const std::string digits = digitsOf(value);
    if (unit == "years" && digits == "1") {
        return "1 year";
    }
    return fmt::format("{}{}{}", digits, unit.empty() || unit == "%" ? "" : " ", unit);
}

std::string roughMoneyText(double amount, std::string_view currency)
{
    if (amount < 1000) {
        return formatMoney(amount, currency);
    }
    const double step = std::pow(10, std::floor(std::log10(amount)) - 2);
    const double rough = std::round(amount / step) * step;
    if (rough < 1e6) {
        return formatMoney(rough, currency);
    }
    const double scaled = rough / (rough < 1e9 ? 1e6 : 1e9);
    const int decimals = (scaled < 10 ? 1 : 0) + (scaled < 100 ? 1 : 0);
    return withCurrency(fmt::format("{:.{}f} {}", scaled, decimals, rough < 1e9 ? "million" : "billion"), currency);
}

doc::Cell amountCell(std::optional<double> value, std::string_view unit, std::string_view currency)
{
    const bool money = unit == moneyUnit;
    const std::string shownUnit(money ? currency : unit);
    if (!value) {
        return {.text = "unknown", .tone = doc::Tone::Muted};
    }
    return {.text = amountText(*value, unit, currency),
            .number = doc::Number{*value, shownUnit, decimalsIn(money ? formatMoney(*value, "") : digitsOf(*value))}};
}

std::string midSentence(std::string_view label)
{
    const bool isAcronym = label.size() > 1 && label[1] >= 'A' && label[1] <= 'Z';
    return isAcronym ? std::string(label) : lowerCase(label.substr(0, 1)).append(label.substr(1));
}

} // namespace fg

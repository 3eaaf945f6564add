#include "core/terms/values.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/terms/metric_name.h"
#include "core/terms/money.h"
#include "core/terms/numbers.h"
#include "core/terms/own_units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

std::optional<MetricName> metricOf(const Term& term)
{
    return metricNamed(term.text("metric"));
}

bool isUnitPrice(const TermKey& key)
{
    return key.name == "gpu_hour" || key.name == "kilowatt_hour" || key.name == "egress_price" ||
           key.name == "get_price" || key.name == "put_price" || key.name == "delete_price";
}

bool limitsPerSecond(const Term& term, const TermKey& key)
{
    const std::optional<MetricName> metric = key.type == TermType::Limit ? metricOf(term) : std::nullopt;
    return metric && metric->statistic.unit == Unit::PerSecond;
}

/// A job may well take 1.250 steps a second.
bool limitsSlowOperation(const Term& term, const TermKey& key)
{
    constexpr auto slow = std::to_array<std::string_view>({"step.", "save.", "pause.", "restore.", "query."});
    return limitsPerSecond(term, key) &&
           std::ranges::any_of(slow, [&](std::string_view name) { return term.text("metric").starts_with(name); });
}

/// The keys for which the guess that suits their type would be wrong a thousandfold.
bool takesThousandsAndDecimals(const Term& term, const TermKey& key)
{
    return isUnitPrice(key) || limitsSlowOperation(term, key) ||
           (key.type == TermType::Percent && (!key.most || *key.most > 100));
}

double parseInUnit(std::string_view text, Unit unit)
{
    switch (unit) {
    case Unit::Nanoseconds:
        return parseTime(text);
    case Unit::BytesPerSecond:
        return parseRate(text);
    case Unit::PerSecond:
        return parsePerSecond(text);
    default:
        break;
    }
    // Nobody asks for a stall of at most 100%, so 1 is 1%.
    const double percent = parsePercent(text, 0.999);
    if (percent > 100) {
        throw BadInput("a stall cannot be above 100%. Lower it.");
    }
    return percent;
}

double parseLimit(const Term& term, std::string_view text)
{
    const std::optional<MetricName> metric = metricOf(term);
    if (!metric) {
        throw BadInput("its unit follows from the metric. Name the metric first, like \"read.p99\".");
    }
    try {
        return parseInUnit(text, metric->statistic.unit);
    } catch (const BadInput& problem) {
        throw BadInput(fmt::format("for {}, {}", metric->text(), problem.what()));
    }
}

double parseByType(const Term& term, const TermKey& key, std::string_view text)
{
    switch (key.type) {
    case TermType::Limit:
        return parseLimit(term, text);
    case TermType::Money:
        return parseMoney(text);
    case TermType::Count:
        return parseWhole(text);
    case TermType::Percent:
        return parsePercent(text, std::min(1.0, key.most.value_or(100) / 100));
    case TermType::Size:
        return parseSize(text);
    case TermType::Rate:
        return parseRate(text);
    case TermType::Time:
        return parseTime(text);
    default:
        return parseNumber(text);
    }
}

/// A limit's example depends on its metric, and the advice for a rate tells bits from bytes.
double parseWithOwnAdvice(const Term& term, const TermKey& key, std::string_view text)
{
    try {
        return parseByType(term, key, text);
    } catch (const Misspelt& problem) {
        const std::string_view example = isUnitPrice(key) ? "1.25" : key.example;
        if (example.empty() || key.type == TermType::Limit || key.type == TermType::Rate) {
            throw;
        }
        throw Misspelt(problem.cause, quote(example));
    }
}

std::string formatInUnit(double value, Unit unit)
{
    switch (unit) {
    case Unit::BytesPerSecond:
        return formatSold(value) + "/s";
    case Unit::PerSecond:
        return formatGrouped(value) + "/s";
    case Unit::Percent:
        return formatGrouped(value) + "%";
    default:
        break;
    }
    return format(value, unit);
}

} // namespace

const TermKey* termKey(const Term& term, std::string_view key)
{
    const TermTable* table = termTable(term.table);
    if (table == nullptr) {
        return nullptr;
    }
    const auto found = std::ranges::find(table->keys, key, &TermKey::name);
    return found == table->keys.end() ? nullptr : &*found;
}

bool isNumeric(TermType type)
{
    return type >= TermType::Limit && type <= TermType::Time;
}

bool runsToThousands(const Term& term, const TermKey& key)
{
    return (key.type == TermType::Money && !isUnitPrice(key)) || key.type == TermType::Count ||
           (limitsPerSecond(term, key) && !limitsSlowOperation(term, key));
}

double parseTermValue(const Term& term, const TermKey& key, std::string_view text)
{
    const std::string figure = withoutOwnUnit(key, text);
    const double value = parseWithOwnAdvice(term, key, figure);
    if (takesThousandsAndDecimals(term, key)) {
        requireNoLoneMark(figure);
    }
    if (key.least && value < *key.least) {
        throw BadInput(fmt::format("{} is too low. Use at least {}.", formatTermValue(term, key, value),
                                   formatTermValue(term, key, *key.least)));
    }
    if (key.most && value > *key.most) {
        throw BadInput(fmt::format("{} is too high. Use at most {}.", formatTermValue(term, key, value),
                                   formatTermValue(term, key, *key.most)));
    }
    return value;
}

std::string formatTermValue(const Term& term, const TermKey& key, double value)
{
    switch (key.type) {
    case TermType::Limit: {
        const std::optional<MetricName> metric = metricOf(term);
        return metric ? formatInUnit(value, metric->statistic.unit) : formatGrouped(value);
    }
    case TermType::Money:
        return formatGrouped(value, 2);
    case TermType::Percent:
        return formatInUnit(value, Unit::Percent);
    case TermType::Size:
        // Blocks and files are counted in powers of 1024, and capacity is sold in powers of 1000.
        return value < 1e9 ? format(Bytes{static_cast<std::uint64_t>(value)}) : formatSold(value);
    case TermType::Rate:
        return formatInUnit(value, Unit::BytesPerSecond);
    case TermType::Time:
        return formatInUnit(value, Unit::Nanoseconds);
    default:
        return formatGrouped(value);
    }
}

} // namespace fg

#include "plots/axes.h"

#include "core/measure/units.h"
#include "core/terms/money.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

/// Forgives the last bits of a logarithm or a quotient.
constexpr double slack = 1e-9;

struct Extent {
    double least = 0;
    double most = 0;
};

/// Of the values above zero; both zero when there is none.
Extent extentOf(std::span<const Series> all)
{
    Extent extent;
    for (const Series& series : all) {
        for (const Point& point : series.points) {
            if (std::isfinite(point.y) && point.y > 0) {
                extent.least = extent.most == 0 ? point.y : std::min(extent.least, point.y);
                extent.most = std::max(extent.most, point.y);
            }
        }
    }
    return extent;
}

/// The round numbers ... 0.5, 1, 2, 5, 10 ..., where 1 has the index 0.
double roundNumber(int index)
{
    constexpr std::array<double, 3> digits{1, 2, 5};
    const std::int64_t decade = floorDivide(index, 3);
    return digits.at(index - (3 * decade)) * std::pow(10.0, static_cast<double>(decade));
}

/// The index of the least round number that is `value` or more.
int roundIndexAbove(double value)
{
    int index = 3 * static_cast<int>(std::floor(std::log10(value)));
    while (roundNumber(index) < value * (1 - slack)) {
        ++index;
    }
    return index;
}

/// A round value needs no decimals: "2 ms", not "2.00 ms". `names` are the units, each `factor` times the last.
std::string roundLabel(double value, double sized, double factor, std::span<const std::string_view> names)
{
    std::size_t unit = 0;
    for (; unit + 1 < names.size() && sized >= factor * (1 - slack); ++unit) {
        sized /= factor;
        value /= factor;
    }
    return fmt::format("{:g} {}", value, names[unit]);
}

Tick latencyTick(int index)
{
    return {.value = roundNumber(index), .label = roundLatencyText(roundNumber(index))};
}

/// In round steps of one of the units in `names`, each `factor` times the last.
Axis axisFromZero(double most, double factor, std::span<const std::string_view> names, int room)
{
    const double unit = std::pow(factor, std::floor((std::log(most) / std::log(factor)) + slack));
    const double top = most * 1.04;
    const double step = unit * roundNumber(roundIndexAbove(top / unit / std::max(room - 1, 2)));

    Axis axis{.high = step * std::ceil(top / step), .ticks = {{.value = 0, .label = "0"}}};
    for (int index = 1; index * step <= axis.high * (1 + slack); ++index) {
        axis.ticks.push_back({.value = index * step, .label = roundLabel(index * step, unit, factor, names)});
    }
    return axis;
}

double timeStep(double least)
{
    constexpr auto steps = std::to_array<double>({0.01, 0.02, 0.05, 0.1, 0.2, 0.5,  1,    2,    5,     10,    15,   30,
                                                  60,   120,  300,  600, 900, 1800, 3600, 7200, 10800, 21600, 43200});
    constexpr double day = 86400;
    const auto* step = std::ranges::lower_bound(steps, least * (1 - slack));
    return step != steps.end() ? *step : day * std::ceil(least / day);
}

std::string clockWith(double time, int decimals, bool hours)
{
    const long long perSecond = std::llround(std::pow(10, decimals));
    const long long parts = std::llround(std::abs(time) * static_cast<double>(perSecond));
    const long long seconds = parts / perSecond;
    std::string text = time < 0 && parts > 0 ? "-" : "";
    if (hours && seconds < 3600) {
        text += seconds < 600 ? "0:0" : "0:";
    }
    text += formatClock(std::chrono::seconds(seconds));
    return decimals == 0 ? text : fmt::format("{}.{:0{}}", text, parts % perSecond, decimals);
}

/// The fewest that show it to a hundredth of a second.
int decimalsOf(double time)
{
    const long long hundredths = std::llround(time * 100);
    return (hundredths % 100 != 0 ? 1 : 0) + (hundredths % 10 != 0 ? 1 : 0);
}

} // namespace

std::string clockText(double time)
{
    return clockWith(time, decimalsOf(time), false);
}

std::string roundLatencyText(double nanoseconds)
{
    constexpr std::array<std::string_view, 4> names{"ns", "µs", "ms", "s"};
    return roundLabel(nanoseconds, nanoseconds, 1000, names);
}

double Axis::shareOf(double value) const
{
    const double inside = std::clamp(value, low, high);
    return logarithmic ? std::log(inside / low) / std::log(high / low) : (inside - low) / (high - low);
}

Axis latencyAxis(std::span<const Series> series, int room)
{
    Extent extent = extentOf(series);
    if (extent.most == 0) {
        extent = {.least = 2e5, .most = 5e6};
    }
    // The margin keeps a line off the frame.
    int first = std::max(roundIndexAbove(extent.least / 1.05) - 1, 0);
    int last = std::max(roundIndexAbove(extent.most * 1.05), first);
    while (last - first < 3) {
        ++last;
        first -= last - first < 3 && first > 0 ? 1 : 0;
    }
    int stride = 1;
    if (last - first >= room) {
        first -= first % 3;
        last += (3 - (last % 3)) % 3;
        stride = 3 * static_cast<int>(ceilDivide(((last - first) / 3) + 1, std::max(room, 2)));
    }
    Axis axis{.low = roundNumber(first), .high = roundNumber(last), .logarithmic = true};
    for (int index = first; index <= last; index += stride) {
        axis.ticks.push_back(latencyTick(index));
    }
    return axis;
}

Axis throughputAxis(std::span<const Series> series, int room)
{
    constexpr std::array<std::string_view, 6> names{"B/s", "KiB/s", "MiB/s", "GiB/s", "TiB/s", "PiB/s"};
    return axisFromZero(std::max(extentOf(series).most, 1.0 * kib), 1024, names, room);
}

Axis rateAxis(std::span<const Series> series, int room)
{
    constexpr std::array<std::string_view, 4> names{"/s", "k/s", "M/s", "G/s"};
    Axis axis = axisFromZero(std::max(extentOf(series).most, 1.0), 1000, names, room);
    for (Tick& tick : axis.ticks) {
        std::erase(tick.label, ' ');
    }
    return axis;
}

Axis percentAxis(int room)
{
    Axis axis{.high = 100};
    for (int percent = 0; percent <= 100; percent += room >= 5 ? 25 : 50) {
        axis.ticks.push_back({.value = 1.0 * percent, .label = percent == 0 ? "0" : fmt::format("{}%", percent)});
    }
    return axis;
}

Axis fittedPercentAxis(std::span<const Series> series, int room)
{
    constexpr std::array<std::string_view, 1> names{"%"};
    Axis axis = axisFromZero(std::max(extentOf(series).most, 1.0), 100, names, room);
    for (Tick& tick : axis.ticks) {
        std::erase(tick.label, ' ');
    }
    return axis.high > 100 ? percentAxis(room) : axis;
}

Axis moneyAxis(std::span<const Series> series, std::string_view currency, int room)
{
    constexpr std::array<std::string_view, 5> names{"", "k", "M", "bn", "tn"};
    Axis axis = axisFromZero(std::max(extentOf(series).most, 1.0), 1000, names, room);
    for (Tick& tick : axis.ticks) {
        std::erase(tick.label, ' ');
        tick.label = withCurrency(tick.label, tick.value > 0 ? currency : "");
    }
    return axis;
}

std::string moneyText(double amount, std::string_view currency)
{
    return std::isfinite(amount) ? formatMoney(amount, currency) : "unknown";
}

Axis valueAxis(Unit unit, std::span<const Series> series, int room)
{
    constexpr std::array<std::string_view, 6> sizes{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    constexpr std::array<std::string_view, 1> degrees{"°C"};
    constexpr std::array<std::string_view, 2> watts{"W", "kW"};
    switch (unit) {
    case Unit::Nanoseconds:
        return latencyAxis(series, room);
    case Unit::BytesPerSecond:
        return throughputAxis(series, room);
    case Unit::PerSecond:
        return rateAxis(series, room);
    case Unit::Number:
        return moneyAxis(series, "", room);
    case Unit::Size:
        return axisFromZero(std::max(extentOf(series).most, 1.0 * kib), 1024, sizes, room);
    case Unit::Celsius:
        return axisFromZero(std::max(extentOf(series).most, 1.0), 1000, degrees, room);
    case Unit::Watts:
        return axisFromZero(std::max(extentOf(series).most, 1.0), 1000, watts, room);
    case Unit::Percent:
        break;
    }
    return percentAxis(room);
}

Axis timeAxis(double from, double to, int room)
{
    Axis axis{.low = from, .high = to > from ? to : from + 1};
    const double step = timeStep((axis.high - axis.low) / std::max(room - 1, 1));
    const long long last = std::llround(std::floor((axis.high / step) + slack));
    for (long long index = std::llround(std::ceil((from / step) - slack)); index <= last; ++index) {
        const double time = static_cast<double>(index) * step;
        axis.ticks.push_back({.value = time, .label = clockWith(time, decimalsOf(step), axis.high >= 3600)});
    }
    return axis;
}

double ninesOf(double percentile)
{
    return -std::log10(1 - (percentile / 100));
}

Axis ninesAxis(std::span<const Series> series)
{
    constexpr std::array labels{"p90", "p99", "p99.9", "p99.99", "p99.999"};
    double furthest = 2;
    for (const Series& one : series) {
        furthest = one.points.empty() ? furthest : std::max(furthest, one.points.back().x);
    }
    const double high = std::min(std::ceil(furthest - 1e-6), static_cast<double>(labels.size()));
    Axis axis{.low = ninesOf(50), .high = high, .ticks = {{.value = ninesOf(50), .label = "p50"}}};
    for (int nines = 1; nines <= high; ++nines) {
        axis.ticks.push_back({.value = 1.0 * nines, .label = labels.at(nines - 1)});
    }
    return axis;
}

} // namespace fg

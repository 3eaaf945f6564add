#include "plots/heat_scale.h"

#include "core/measure/units.h"
#include "plots/axes.h"
#include "plots/theme.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

using Ramp = std::array<QRgb, 5>;

constexpr Ramp heatOnLight{0xfcf0d4, 0xf9bd7c, 0xea6a5a, 0x9c2a78, 0x2a0f52};
constexpr Ramp heatOnDark{0x242a44, 0x4b3275, 0xb8456f, 0xf78c5c, 0xfdf0b0};
constexpr Ramp shareOnLight{0xc3daf0, 0x8fbce2, 0x5499cf, 0x1c5fa3, 0x0a2a5c};
constexpr Ramp shareOnDark{0x294569, 0x2b6199, 0x3a86c4, 0x82bcf5, 0xe4f1ff};

/// The tail is what matters, and one operation in ten thousand must still show.
constexpr Band shareRange{0.01, 100};

} // namespace

Band heatRange(std::span<const Heat> heats)
{
    if (heats.empty() || heats.front().shares) {
        return shareRange;
    }
    float least = INFINITY;
    float most = 0;
    for (const Heat& heat : heats) {
        for (const float value : heat.values) {
            if (value > 0) {
                least = std::min(least, value);
                most = std::max(most, value);
            }
        }
    }
    // Widened upwards only, or nodes that are all alike would all look hot.
    const Series extremes{.points = {{.y = least}, {.y = most}, {.y = 10.0 * least}}};
    constexpr int ampleRoom = 100;
    const Unit unit = heats.front().unit;
    if (unit == Unit::Nanoseconds) {
        const Axis axis = latencyAxis({&extremes, 1}, ampleRoom);
        return {axis.low, axis.high};
    }
    return {0, unit == Unit::Percent ? 100 : std::max(most, 1.0F)};
}

HeatScale::HeatScale(const Heat& heat, Band range)
    : range_(range),
      unit_(heat.unit),
      shares_(heat.shares),
      lowIsBad_(heat.unit == Unit::BytesPerSecond || heat.unit == Unit::PerSecond)
{
}

std::uint8_t HeatScale::levelOf(double value) const
{
    if (std::isnan(value) || (shares_ && value <= 0)) {
        return 0;
    }
    const bool logarithmic = (shares_ || unit_ == Unit::Nanoseconds) && range_.from > 0;
    const double share = range_.to > range_.from ? Axis{range_.from, range_.to, logarithmic}.shareOf(value) : 0;
    return static_cast<std::uint8_t>(1 + std::lround((lowIsBad_ ? 1 - share : share) * (levels - 1)));
}

QString HeatScale::textOf(double value) const
{
    if (unit_ == Unit::Percent) {
        return QString::number(value) + '%';
    }
    if (value == 0) {
        return "0";
    }
    const std::string exact = format(value, unit_);
    const std::string round = unit_ == Unit::Nanoseconds ? roundLatencyText(value) : exact;
    return QString::fromStdString(round.size() < exact.size() ? round : exact);
}

QList<QRgb> HeatScale::colours() const
{
    const bool dark = theme().page.lightness() < theme().text.lightness();
    const Ramp& ramp =
        *std::array{&heatOnLight, &heatOnDark, &shareOnLight, &shareOnDark}.at((shares_ ? 2 : 0) + (dark ? 1 : 0));
    QList<QRgb> colours{theme().page.rgb()};
    for (int level = 0; level < levels; ++level) {
        const double place = static_cast<double>(level * (ramp.size() - 1)) / (levels - 1);
        const std::size_t stop = std::min(static_cast<std::size_t>(place), ramp.size() - 2);
        const auto mixed = [&](int (*part)(QRgb)) {
            return qRound(std::lerp(part(ramp.at(stop)), part(ramp.at(stop + 1)), place - static_cast<double>(stop)));
        };
        colours << qRgb(mixed(qRed), mixed(qGreen), mixed(qBlue));
    }
    return colours;
}

} // namespace fg

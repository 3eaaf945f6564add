#pragma once

#include "core/record/heat.h"
#include "core/record/series.h"

#include <QColor>

#include <span>

namespace fg {

/// A range of colours that holds all of these. A latency's is at least a decade, so that noise looks like noise.
Band heatRange(std::span<const Heat> heats);

/// Turns values into levels: 0 for a gap, then from 1, which is quiet, up to the level that should catch the eye.
class HeatScale {
public:
    static constexpr int levels = 48;

    HeatScale() = default;
    HeatScale(const Heat& heat, Band range);

    [[nodiscard]] std::uint8_t levelOf(double value) const;
    /// Whether the first value deserves more attention: a higher latency or share, a lower rate.
    [[nodiscard]] bool isWorse(double value, double other) const { return lowIsBad_ ? value < other : value > other; }
    /// What the first level and the last stand for.
    [[nodiscard]] QString quietText() const { return textOf(lowIsBad_ ? range_.to : range_.from); }
    [[nodiscard]] QString loudText() const { return textOf(lowIsBad_ ? range_.from : range_.to); }

    /// By level. Each is further from the page's lightness than the last, so it reads without colour too.
    [[nodiscard]] QList<QRgb> colours() const;

private:
    [[nodiscard]] QString textOf(double value) const;

    Band range_{0, 1};
    Unit unit_ = Unit::Percent;
    bool shares_ = false;
    bool lowIsBad_ = false;
};

} // namespace fg

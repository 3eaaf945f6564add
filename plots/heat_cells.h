#pragma once

#include "plots/heat_scale.h"

#include <QImage>

class QPainter;

namespace fg {

/// A heat map's cells as levels, ready to be painted at any size. Where several share a pixel, the worst gets it.
class HeatCells {
public:
    HeatCells() = default;
    HeatCells(const Heat& heat, const HeatScale& scale);

    [[nodiscard]] bool empty() const { return empty_; }
    /// The row that is clearly worse than most in that time, if one is.
    [[nodiscard]] std::optional<std::size_t> outlier(Band sight) const;
    void paint(QPainter& painter, const QRect& area, Band sight, const QList<QRgb>& colours) const;

private:
    /// The first column that lies in that time, and one past the last.
    [[nodiscard]] std::pair<std::size_t, std::size_t> columnsIn(Band time) const;
    [[nodiscard]] QImage levelsAt(QSize size, Band sight) const;

    std::size_t rows_ = 0;
    std::vector<double> edges_;
    std::vector<std::uint8_t> levels_;
    bool empty_ = true;
};

} // namespace fg

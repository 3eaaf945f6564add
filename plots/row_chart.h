#pragma once

#include "plots/spot_chart.h"

namespace fg {

/// A figure with a named row for each candidate, and values along the x axis. It is as high as its rows need.
class RowChart : public SpotChart {
    Q_OBJECT

public:
    [[nodiscard]] bool hasValues() const override { return !rows_.empty(); }
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    explicit RowChart(QWidget* parent);

    /// Only their names, places and whether they are simulated count.
    void setRows(std::vector<Series> rows);
    [[nodiscard]] QRectF rowArea(std::size_t row) const;
    [[nodiscard]] double xOf(double value) const { return positionOf({.x = value}).x(); }
    [[nodiscard]] static int labelsAcross(int width);
    /// Lengthens it so that its last label has room.
    [[nodiscard]] static Axis withRoomAtEnd(Axis axis, int width);

    [[nodiscard]] int labelRoom() const override;
    void laidOut() override;
    /// The names and the grid.
    void paintUnder(QPainter& painter) const override;

private:
    void paintName(QPainter& painter, std::size_t row) const;

    std::vector<Series> rows_;
    int wantedHeight_ = 0;
};

} // namespace fg

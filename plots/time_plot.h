#pragma once

#include "core/record/document.h"
#include "plots/time_chart.h"

#include <QTimer>

namespace fg {

/// One metric over time, a line per candidate. The unit chooses the scale: latency, throughput, rate or percent.
class TimePlot : public TimeChart {
    Q_OBJECT

public:
    TimePlot(Unit unit, TimeCursor& cursor, QWidget* parent = nullptr);

    /// For the next plot().
    void setUnit(Unit unit) { unit_ = unit; }
    /// Seconds from the end of warm-up. What lies before zero is shaded. While the cursor has a selection only that is
    /// shown, and the y axis fits what is in it.
    void plot(std::vector<Series> series, double from, double to);
    /// The y axis fits these too, so that figures in columns have the same.
    void setSharedScale(std::vector<Series> series);
    /// What requirements ask for, in the plot's unit. The y axis makes room for them.
    void setLimits(std::vector<doc::Limit> limits);
    /// For lines that are only an outline, whose next point is not the value at the cursor. The read-out then has
    /// these points, under their own time; or without any, the lines' points that lie at the cursor. None: all is
    /// drawn.
    void setExactPoints(std::optional<std::vector<Series>> points);

    [[nodiscard]] Spreadsheet table() const override;
    [[nodiscard]] std::vector<Spot> spots() const override;

protected:
    void fitAxes(Drawing& drawing, QSize size) const override;
    [[nodiscard]] int headroom() const override;
    [[nodiscard]] Readout readout(double time) const override;
    void paintUnder(QPainter& painter) const override;
    [[nodiscard]] bool hasKey() const override { return hasBands(); }
    void paintFigure(QPainter& painter) const override;
    void paintKey(QPainter& painter) const override;

private:
    [[nodiscard]] bool hasBands() const;
    [[nodiscard]] int stripHeight() const;
    [[nodiscard]] double inkIn(const QRect& box) const;
    [[nodiscard]] QRect placeFor(QSize label, int lineY, std::span<const QRect> taken) const;
    void paintWarmUp(QPainter& painter) const;

    Unit unit_;
    std::vector<Series> shared_;
    std::vector<doc::Limit> limits_;
    std::optional<std::vector<Series>> exact_;
};

} // namespace fg

#pragma once

#include "core/measure/quantity.h"
#include "plots/chart.h"
#include "plots/time_cursor.h"

namespace fg {

/// One metric over time, a line per candidate. The unit chooses the scale: latency, throughput, rate or percent.
class TimePlot : public Chart {
    Q_OBJECT

public:
    TimePlot(Unit unit, TimeCursor& cursor, QWidget* parent = nullptr);

    /// For the next plot().
    void setUnit(Unit unit) { unit_ = unit; }
    /// Seconds from the end of warm-up. What lies before zero is shaded.
    void plot(std::vector<Series> series, double from, double to);

protected:
    void fitAxes(Drawing& drawing, QSize size) const override;
    void paintOver(QPainter& painter) const override;

    void enterEvent(QEnterEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void pointAt(QPointF position);
    void followCursor();
    void paintWarmUp(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;
    void paintCursor(QPainter& painter, double time) const;

    Unit unit_;
    TimeCursor* cursor_;
    double from_ = 0;
    double to_ = 0;
};

} // namespace fg

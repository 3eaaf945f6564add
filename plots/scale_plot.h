#pragma once

#include "plots/chart.h"
#include "plots/readout.h"

namespace fg {

/// One metric by the number of nodes, a line per candidate.
class ScalePlot : public Chart {
    Q_OBJECT

public:
    explicit ScalePlot(QWidget* parent = nullptr);

    /// `x` is a number of nodes.
    void plot(std::vector<Series> series, Unit unit);
    [[nodiscard]] Spreadsheet table() const override;

protected:
    void fitAxes(Drawing& drawing, QSize size) const override;
    void paintOver(QPainter& painter) const override;

    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void pointAt(std::optional<std::size_t> scale);
    [[nodiscard]] Readout readoutOf(double nodes) const;

    Unit unit_ = Unit::BytesPerSecond;
    /// Every number of nodes that a series has, in order.
    std::vector<double> scales_;
    std::optional<std::size_t> cursor_;
};

} // namespace fg

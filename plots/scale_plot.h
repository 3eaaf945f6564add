#pragma once

#include "plots/spot_chart.h"

namespace fg {

/// One metric by the number of nodes, a line per candidate.
class ScalePlot : public SpotChart {
    Q_OBJECT

public:
    explicit ScalePlot(QWidget* parent = nullptr);

    /// `x` is a number of nodes.
    void plot(std::vector<Series> series, Unit unit);
    [[nodiscard]] Spreadsheet table() const override;
    [[nodiscard]] std::vector<Spot> spots() const override;

protected:
    void fitAxes(Drawing& drawing, QSize size) const override;

private:
    Unit unit_ = Unit::BytesPerSecond;
    /// Every number of nodes that a series has, in order.
    std::vector<double> scales_;
};

} // namespace fg

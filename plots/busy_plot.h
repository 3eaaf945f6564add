#pragma once

#include "plots/spot_chart.h"

namespace fg {

/// How busy GPUs were by their number, with a line at what a search asked for.
class BusyPlot : public SpotChart {
    Q_OBJECT

public:
    explicit BusyPlot(QWidget* parent = nullptr);

    /// Percent by GPUs per node. `basis` says how that is known.
    void plot(std::vector<Series> series, double target, const QString& basis = "emulated");
    [[nodiscard]] Spreadsheet table() const override;
    [[nodiscard]] std::vector<Spot> spots() const override;

protected:
    void fitAxes(Drawing& drawing, QSize size) const override;
    void paintFigure(QPainter& painter) const override;

private:
    double target_ = 0;
    QString basis_ = "emulated";
};

} // namespace fg

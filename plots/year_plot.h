#pragma once

#include "core/record/document.h"
#include "plots/spot_chart.h"

namespace fg {

/// Money by year, a line for each way to build. It rings their crossings, and shades what is extrapolated.
class YearPlot : public SpotChart {
    Q_OBJECT

public:
    explicit YearPlot(QWidget* parent = nullptr);

    void plot(doc::ByYear years);
    [[nodiscard]] Spreadsheet table() const override;
    [[nodiscard]] std::vector<Spot> spots() const override;

protected:
    void fitAxes(Drawing& drawing, QSize size) const override;
    [[nodiscard]] int headroom() const override;
    [[nodiscard]] int labelRoom() const override;
    void paintUnder(QPainter& painter) const override;
    void paintFigure(QPainter& painter) const override;

private:
    [[nodiscard]] bool isExtrapolated(double year) const;
    [[nodiscard]] QRectF shade() const;

    std::string currency_;
    std::vector<double> crossings_;
    std::optional<double> extrapolatedFrom_;
};

} // namespace fg

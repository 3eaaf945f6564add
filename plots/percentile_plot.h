#pragma once

#include "plots/spot_chart.h"

namespace fg {

/// Latency by percentile. Each nine gets the same width, so that the tail is most of the picture.
class PercentilePlot : public SpotChart {
    Q_OBJECT

public:
    explicit PercentilePlot(QWidget* parent = nullptr);

    /// Nanoseconds by percentile, from 50 to below 100.
    void plot(std::vector<Series> series);
    [[nodiscard]] Spreadsheet table() const override;
    [[nodiscard]] std::vector<Spot> spots() const override;

protected:
    void fitAxes(Drawing& drawing, QSize size) const override;

private:
    std::vector<Series> byPercentile_;
};

} // namespace fg

#pragma once

#include "core/record/document.h"
#include "plots/row_chart.h"

namespace fg {

/// A row for each candidate, with a marker for every repeat on a bar for their interval, and a line at what is
/// required.
class RepeatsPlot : public RowChart {
    Q_OBJECT

public:
    explicit RepeatsPlot(QWidget* parent = nullptr);

    void plot(doc::Repeats repeats);
    [[nodiscard]] Spreadsheet table() const override;
    [[nodiscard]] std::vector<Spot> spots() const override;

protected:
    void fitAxes(Drawing& drawing, QSize size) const override;
    [[nodiscard]] int headroom() const override;
    [[nodiscard]] bool hasKey() const override { return hasValues(); }
    void paintFigure(QPainter& painter) const override;
    void paintKey(QPainter& painter) const override;

private:
    void paintLine(QPainter& painter, std::size_t row) const;
    void paintLimits(QPainter& painter) const;

    doc::Repeats repeats_;
};

} // namespace fg

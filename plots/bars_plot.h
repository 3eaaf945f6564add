#pragma once

#include "core/record/document.h"
#include "plots/row_chart.h"

namespace fg {

/// A bar of money for each candidate, in parts. One that lacks a part ends in a dashed outline.
class BarsPlot : public RowChart {
    Q_OBJECT

public:
    explicit BarsPlot(QWidget* parent = nullptr);

    void plot(doc::Bars bars);
    [[nodiscard]] Spreadsheet table() const override;
    [[nodiscard]] std::vector<Spot> spots() const override;

protected:
    void fitAxes(Drawing& drawing, QSize size) const override;
    [[nodiscard]] int headroom() const override;
    void paintFigure(QPainter& painter) const override;

private:
    /// The parts that any bar shows, each with its place.
    struct Key {
        std::vector<std::pair<std::size_t, QRect>> parts;
        /// What it was laid out for.
        int width = 0;
        QFont font;
    };

    [[nodiscard]] const Key& key() const;
    /// From one amount to another.
    [[nodiscard]] QRectF pieceOf(std::size_t row, double from, double to) const;
    void paintBar(QPainter& painter, std::size_t row) const;

    doc::Bars bars_;
    /// Kept, as every position in the figure depends on its height.
    mutable Key key_;
};

} // namespace fg

#pragma once

#include "plots/heat_cells.h"
#include "plots/time_chart.h"

namespace fg {

/// Rows over time, in colour: nodes, or bands of latency. Its read-out names the worst row at the cursor, or the one
/// that the mouse or the up and down keys point at.
class HeatPlot : public TimeChart {
    Q_OBJECT

public:
    explicit HeatPlot(TimeCursor& cursor, QWidget* parent = nullptr);

    /// Seconds from the end of warm-up.
    void plot(Heat heat, double from, double to);
    /// The ends of the colour scale, so that candidates can share one: see heatRange(). None fits the data.
    void setRange(std::optional<Band> range);
    /// One tick of the same rows, for a replay. Where columns hold several, it is painted and read out at the cursor.
    void setMoment(Heat moment);
    [[nodiscard]] const Heat& heat() const { return heat_; }

    [[nodiscard]] bool hasValues() const override { return !cells_.empty(); }
    [[nodiscard]] Spreadsheet table() const override;
    [[nodiscard]] std::vector<Spot> spots() const override;

protected:
    void fitAxes(Drawing& drawing, QSize size) const override;
    [[nodiscard]] std::vector<Series> legend() const override;
    [[nodiscard]] int keyWidth() const override;
    [[nodiscard]] Readout readout(double time) const override;
    void paintUnder(QPainter& painter) const override;
    void paintFigure(QPainter& painter) const override;
    void paintOver(QPainter& painter) const override;

    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void colour();
    [[nodiscard]] std::optional<Spot> spotOf(std::pair<std::size_t, std::size_t> rows,
                                             std::pair<std::size_t, std::size_t> columns) const;
    void pointAt(std::optional<std::size_t> row);
    [[nodiscard]] std::vector<std::size_t> labelledRows(int height) const;
    [[nodiscard]] double heightOf(std::size_t row) const;
    [[nodiscard]] bool hasMoment() const;
    [[nodiscard]] std::optional<std::size_t> worstIn(const Heat& heat, std::size_t column) const;

    Heat heat_;
    Heat moment_;
    std::optional<Band> range_;
    HeatScale scale_;
    HeatCells cells_;
    std::optional<std::size_t> row_;
};

} // namespace fg

#pragma once

#include "plots/chart.h"
#include "plots/readout.h"

namespace fg {

/// p99 against throughput: a curve for each candidate, with a point for each value of a sweep and a ring on its knee.
class LoadPlot : public Chart {
    Q_OBJECT

public:
    struct Label {
        QString text;
        QRectF box;
        std::size_t candidate = 0;
        bool knee = false;
    };

    explicit LoadPlot(QWidget* parent = nullptr);

    void plot(LoadFigure figure);
    /// Those for which there is room. Knees come first.
    [[nodiscard]] const std::vector<Label>& labels() const { return labels_; }
    [[nodiscard]] Spreadsheet table() const override;
    [[nodiscard]] std::vector<Spot> spots() const override;

signals:
    /// By a click on one of its points, or Enter.
    void valuePicked(std::size_t place);

protected:
    void fitAxes(Drawing& drawing, QSize size) const override;
    void laidOut() override;
    void paintFigure(QPainter& painter) const override;
    void paintOver(QPainter& painter) const override;

    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] std::optional<std::size_t> valueNear(QPointF position) const;
    [[nodiscard]] Readout readoutOf(std::size_t value) const;
    void pointAt(std::optional<std::size_t> value);
    /// From the lowest repeat to the highest, along each axis.
    [[nodiscard]] QList<QLineF> barsOf(const LoadLine& line, std::size_t value) const;
    void paintRanges(QPainter& painter, const LoadLine& line) const;
    void paintCursor(QPainter& painter, std::size_t value) const;

    LoadFigure figure_;
    std::vector<Label> labels_;
    std::optional<std::size_t> cursor_;
};

} // namespace fg

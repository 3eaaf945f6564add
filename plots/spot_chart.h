#pragma once

#include "plots/chart.h"

namespace fg {

/// A figure with few spots, of which the mouse or the arrow keys pick one to be read out.
class SpotChart : public Chart {
    Q_OBJECT

protected:
    explicit SpotChart(QWidget* parent);

    /// What takes the read-out's place while there is none.
    virtual void paintKey(QPainter& /*painter*/) const {}

    /// A spot for every `x` that a series has.
    [[nodiscard]] std::vector<Spot> spotsByColumn(const std::function<std::string(double)>& place,
                                                  const std::function<std::string(double)>& value) const;

    void laidOut() override;
    void paintOver(QPainter& painter) const override;

    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void pointAt(std::optional<std::size_t> spot);

    std::vector<Spot> spots_;
    std::optional<std::size_t> cursor_;
};

} // namespace fg

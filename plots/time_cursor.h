#pragma once

#include <QObject>

#include <optional>

namespace fg {

/// The moment that all plots on one time axis point at.
class TimeCursor : public QObject {
    Q_OBJECT

public:
    /// The moments at which any of the plots has a point, in order. The cursor rests only on these.
    void setStops(std::vector<double> stops);

    [[nodiscard]] std::optional<double> time() const { return time_; }
    void moveNear(double time);
    /// By a number of stops. A hidden cursor enters from the side that it moves away from.
    void step(std::ptrdiff_t stops);
    void clear();

signals:
    void moved();

private:
    void moveTo(std::optional<double> time);

    std::vector<double> stops_;
    std::optional<double> time_;
};

} // namespace fg

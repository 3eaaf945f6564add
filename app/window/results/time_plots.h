#pragma once

#include "core/query/views.h"
#include "plots/time_plot.h"

#include <span>

namespace fg {

/// "Read p99", and then ", simulated" or ", partly simulated" where that is true of the lines.
QString titleOf(const std::string& operation, const QString& figure, std::span<const Series> series);

/// The moments at which any line has a point, in order.
std::vector<double> momentsOf(const Plots& plots);

/// Tail latency, throughput and stall, on one time axis and with one cursor.
class TimePlots : public QWidget {
public:
    /// With a cursor of its own, which rests on the plots' points.
    TimePlots();
    /// With a place among the lines, it draws that one alone, on the scales of all.
    explicit TimePlots(TimeCursor& cursor, std::optional<std::size_t> only = {});

    /// `stallBasis` is "emulated", or else how stall was measured.
    void setPlots(const Plots& plots, const std::string& stallBasis);
    /// For plots in outline: the points at the cursor.
    void setPoints(const Plots& points);
    /// Empties the plots, and says why on each.
    void clear(const QString& reason);

private:
    [[nodiscard]] std::vector<Series> own(const std::vector<Series>& all) const;
    void draw(TimePlot& plot, const QString& title, const std::vector<Series>& all, const Plots& plots) const;

    TimeCursor* cursor_;
    std::optional<std::size_t> only_;
    bool outlined_ = false;
    TimePlot* latency_ = new TimePlot(Unit::Nanoseconds, *cursor_);
    TimePlot* throughput_ = new TimePlot(Unit::BytesPerSecond, *cursor_);
    TimePlot* stall_ = new TimePlot(Unit::Percent, *cursor_);
};

} // namespace fg

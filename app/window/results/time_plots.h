#pragma once

#include "core/query/views.h"
#include "plots/time_plot.h"

#include <span>

namespace fg {

/// "Read p99", and then ", simulated" or ", partly simulated" where that is true of the lines.
QString titleOf(const std::string& operation, const QString& figure, std::span<const Series> series);

/// p99, throughput and stall, on one time axis and with one cursor.
class TimePlots : public QWidget {
public:
    TimePlots();

    void setPlots(const Plots& plots);
    /// Empties the plots, and says why on each.
    void clear(const QString& reason);

private:
    TimeCursor* cursor_ = new TimeCursor;
    TimePlot* latency_ = new TimePlot(Unit::Nanoseconds, *cursor_);
    TimePlot* throughput_ = new TimePlot(Unit::BytesPerSecond, *cursor_);
    TimePlot* stall_ = new TimePlot(Unit::Percent, *cursor_);
};

} // namespace fg

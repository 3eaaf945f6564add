#pragma once

#include "core/query/views.h"
#include "plots/time_plot.h"

#include <span>

namespace fg {

/// Ends a plot's title: ", simulated" or ", partly simulated" where that is true of its lines, else nothing.
QString originOf(std::span<const Series> series, std::span<const CandidateEntry> candidates);

/// "Read" or "Write", to begin a plot's title.
QString operationOf(const Plots& plots);

/// p99, throughput and stall, on one time axis and with one cursor.
class TimePlots : public QWidget {
public:
    TimePlots();

    /// `candidates` tells which lines are simulated.
    void setPlots(const Plots& plots, std::span<const CandidateEntry> candidates);
    /// Empties the plots, and says why on each.
    void clear(const QString& reason);

private:
    TimeCursor* cursor_ = new TimeCursor;
    TimePlot* latency_ = new TimePlot(Unit::Nanoseconds, *cursor_);
    TimePlot* throughput_ = new TimePlot(Unit::BytesPerSecond, *cursor_);
    TimePlot* stall_ = new TimePlot(Unit::Percent, *cursor_);
};

} // namespace fg

#pragma once

#include "app/window/results/time_plots.h"
#include "plots/heat_plot.h"

namespace fg {

class Line;
class Swatch;

/// "Vendor B: p99 by node", and whether it is simulated.
QString heatTitleOf(const Plots& plots, std::size_t line);

/// A column of figures for each candidate, all on the same scales.
class PlotColumns : public QWidget {
public:
    explicit PlotColumns(TimeCursor& cursor);

    void setPlots(const Plots& plots, const std::string& stallBasis, bool withNodes);
    void setPoints(const Plots& points);
    /// One for each line of the plots.
    void setHeats(const std::vector<Heat>& heats);
    void setMomentHeats(const std::vector<Heat>& heats);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Column {
        QWidget* whole = nullptr;
        Swatch* swatch = nullptr;
        Line* name = nullptr;
        TimePlots* plots = nullptr;
        HeatPlot* nodes = nullptr;
    };

    void addColumn();
    void shareWidth();

    TimeCursor* cursor_;
    std::vector<Column> columns_;
};

} // namespace fg

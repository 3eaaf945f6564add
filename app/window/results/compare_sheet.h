#pragma once

#include "app/window/parts/notes.h"
#include "app/window/results/card_grid.h"
#include "app/window/results/time_plots.h"
#include "plots/percentile_plot.h"

namespace fg {

/// One comparison: the finding, the cards, the plots, and what to bear in mind.
class CompareSheet : public QWidget {
public:
    CompareSheet();

    void setView(const CompareView& view);

private:
    QLabel* finding_ = new Paragraph("headline", Tone::Plain);
    CardGrid* cards_ = new CardGrid;
    TimePlots* timePlots_ = new TimePlots;
    PercentilePlot* percentiles_ = new PercentilePlot;
    Notes* notes_ = new Notes("Bear in mind");
};

} // namespace fg

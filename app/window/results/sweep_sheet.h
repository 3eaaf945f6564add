#pragma once

#include "app/window/parts/labels.h"
#include "app/window/parts/notes.h"
#include "app/window/results/card_grid.h"
#include "core/query/sweep_views.h"
#include "plots/load_plot.h"

namespace fg {

/// One sweep: where the knees are, a card for each, the curves, and what to bear in mind.
class SweepSheet : public QWidget {
public:
    SweepSheet();

    void setView(const SweepView& view);
    [[nodiscard]] const LoadPlot* plot() const { return plot_; }

private:
    QLabel* finding_ = new Paragraph("headline", Tone::Plain);
    CardGrid* cards_ = new CardGrid;
    LoadPlot* plot_ = new LoadPlot;
    Notes* notes_ = new Notes("Bear in mind");
};

} // namespace fg

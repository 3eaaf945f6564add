#pragma once

#include "app/window/parts/labels.h"
#include "app/window/parts/notes.h"
#include "app/window/results/card_grid.h"
#include "core/query/search_views.h"
#include "plots/busy_plot.h"

namespace fg {

/// One search: how many GPUs each candidate keeps busy, the trials behind that, and what to bear in mind.
class SearchSheet : public QWidget {
public:
    SearchSheet();

    void setView(const SearchView& view);

private:
    QLabel* finding_ = new Paragraph("headline", Tone::Plain);
    CardGrid* cards_ = new CardGrid;
    BusyPlot* plot_ = new BusyPlot;
    Notes* notes_ = new Notes("Bear in mind");
};

} // namespace fg

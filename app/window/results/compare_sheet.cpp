#include "app/window/results/compare_sheet.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "app/window/results/sheet_notes.h"

namespace fg {

CompareSheet::CompareSheet()
{
    QVBoxLayout* aside = makeColumn(2);
    aside->addWidget(percentiles_, 1);
    QVBoxLayout* notes = makeColumn(8);
    notes->setContentsMargins(0, 6, 0, 4);
    notes->addWidget(new Line("heading", Tone::Plain, notes_->accessibleName()));
    notes->addWidget(notes_);
    notes_->setMaximumHeight(240);
    aside->addLayout(notes, 1);

    QHBoxLayout* figures = makeRow(18);
    figures->addWidget(timePlots_, 65);
    figures->addLayout(aside, 35);

    QVBoxLayout* column = makeColumn(12, this);
    column->setContentsMargins(24, 0, 20, 10);
    column->addWidget(finding_);
    column->addWidget(cards_);
    column->addLayout(figures, 1);
}

void CompareSheet::setView(const CompareView& view)
{
    finding_->setText(qtText(view.finding));
    cards_->setCards(view.cards);
    timePlots_->setPlots(view.plots);
    percentiles_->setTitle(titleOf(view.plots.operation, "latency by percentile", view.plots.percentiles));
    percentiles_->plot(view.plots.percentiles);
    std::vector<Note> notes = notesOf(view);
    notes.push_back({.heading = "Reading the figures",
                     .body = "Cards and plots pool all nodes and repeats, without warm-up. A comparison is with the "
                             "baseline, and its brackets hold the 95% interval over the repeats."});
    notes_->setNotes(std::move(notes));
}

} // namespace fg

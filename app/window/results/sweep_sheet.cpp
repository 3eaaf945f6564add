#include "app/window/results/sweep_sheet.h"

#include "app/window/parts/text.h"
#include "app/window/results/sheet_notes.h"
#include "app/window/results/sweep_layout.h"
#include "app/window/results/time_plots.h"

namespace fg {

SweepSheet::SweepSheet()
{
    plot_->setObjectName("load");
    layOutSweep(*this, finding_, cards_, plot_, notes_);
}

void SweepSheet::setView(const SweepView& view)
{
    finding_->setText(sentenceText(view.summary.finding));
    cards_->setCards(view.summary.cards);

    std::vector<Series> series;
    series.reserve(view.figure.lines.size());
    for (const LoadLine& line : view.figure.lines) {
        series.push_back(line.pooled);
    }
    plot_->setTitle(titleOf(view.operation, "p99 against throughput", series));
    plot_->plot(view.figure);

    std::vector<Note> notes = notesOf(view.summary);
    if (!view.kneeNote.empty()) {
        notes.push_back({.heading = "The knee", .body = qtText(view.kneeNote)});
    }
    notes.push_back({.heading = "Reading the figure",
                     .body = "Each point pools all nodes and repeats at one value of " + qtText(view.figure.key) +
                             ". Its thin bars reach the lowest and the highest repeat. Click a point for that "
                             "value's own cards and plots."});
    notes_->setNotes(std::move(notes));
}

} // namespace fg

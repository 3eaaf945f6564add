#include "app/window/results/search_sheet.h"

#include "app/window/parts/text.h"
#include "app/window/results/sheet_notes.h"
#include "app/window/results/sweep_layout.h"
#include "app/window/results/time_plots.h"
#include "core/query/shown_stall.h"

namespace fg {

SearchSheet::SearchSheet()
{
    plot_->setObjectName("busy");
    layOutSweep(*this, finding_, cards_, plot_, notes_);
}

void SearchSheet::setView(const SearchView& view)
{
    finding_->setText(sentenceText(view.summary.finding));
    cards_->setCards(view.summary.cards);
    const GpuKinds gpus = gpuKindsOn(view.summary.cards);
    plot_->setTitle(titleOf("time", qtText("busy by " + gpus.adjective() + " GPUs per node"), view.lines));
    plot_->plot(view.lines, view.busy, qtText(gpus.basis()));

    std::vector<Note> notes = notesOf(view.summary);
    notes.push_back({.heading = "Reading the figure",
                     .body = "Each point is the mean of the trials at one count. Only the counts on either side of the "
                             "answer are repeated, and the answer is unclear when any trial contradicts it. Pick a "
                             "count above for its own cards and plots."});
    notes_->setNotes(std::move(notes));
}

} // namespace fg

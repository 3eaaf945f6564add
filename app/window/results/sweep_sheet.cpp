#include "app/window/results/sweep_sheet.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "app/window/results/sheet_notes.h"
#include "app/window/results/time_plots.h"

namespace fg {

SweepSheet::SweepSheet()
{
    QVBoxLayout* notes = makeColumn(8);
    notes->setContentsMargins(0, 4, 0, 4);
    notes->addWidget(new Line("heading", Tone::Plain, notes_->accessibleName()));
    notes->addWidget(notes_);
    notes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);

    QHBoxLayout* figures = makeRow(18);
    figures->addWidget(plot_, 76);
    figures->addLayout(notes, 24);

    QVBoxLayout* column = makeColumn(12, this);
    column->setContentsMargins(24, 0, 20, 10);
    column->addWidget(finding_);
    column->addWidget(cards_);
    column->addLayout(figures, 1);
}

void SweepSheet::setView(const SweepView& view)
{
    finding_->setText(qtText(view.summary.finding));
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

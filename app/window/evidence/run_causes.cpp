#include "app/window/evidence/run_causes.h"

#include "app/window/evidence/cells_view.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/notes.h"
#include "app/window/parts/text.h"
#include "core/measure/text.h"
#include "plots/time_chart.h"

#include <QHeaderView>

namespace fg {

RunCausesView::RunCausesView(TimeCursor& cursor)
    : caption_(new Paragraph("text", Tone::Plain)),
      table_(new CellsView("Episodes")),
      evidence_(new Notes("Evidence for the cause")),
      plots_(new SignalPlots(cursor))
{
    QVBoxLayout* words = makeColumn(6);
    words->setAlignment(Qt::AlignTop);
    words->addWidget(caption_);
    words->addWidget(table_);
    words->addWidget(evidence_, 1);
    QHBoxLayout* sides = makeRow(12, this);
    sides->addLayout(words, 1);
    sides->addWidget(plots_, 1);
    connect(table_, &CellsView::chosen, this, &RunCausesView::choose);
    connect(plots_, &SignalPlots::failed, this, &RunCausesView::failed);
    clear();
}

void RunCausesView::clear()
{
    aspect_.reset();
    chosen_ = 0;
    setCauses({.table = {.caption = "Reading…"}});
    plots_->clear();
}

void RunCausesView::setCauses(const RunCauses& causes)
{
    diagnoses_ = causes.diagnoses;
    caption_->setText(qtText(causes.table.caption));
    table_->setCells(causes.table.cells);
    table_->setHidden(diagnoses_.empty());
    evidence_->setHidden(diagnoses_.empty());
    plots_->setMarks({});
    if (diagnoses_.empty()) {
        draw();
        return;
    }
    const int rows = std::min(static_cast<int>(diagnoses_.size()), 3);
    table_->setFixedHeight(table_->horizontalHeader()->sizeHint().height() + (rows * table_->rowHeight(0)) + 4);
    choose(std::min(chosen_, diagnoses_.size() - 1));
    table_->choose(chosen_);
}

void RunCausesView::read(const RunAspect& aspect)
{
    aspect_ = aspect;
    draw();
}

void RunCausesView::choose(std::size_t episode)
{
    chosen_ = episode;
    const Diagnosis& diagnosis = diagnoses_.at(episode);
    std::vector<Note> notes{{.heading = "What happened", .body = qtText(diagnosis.symptom + ".")},
                            {.heading = qtText(diagnosis.cause), .body = qtText(join(diagnosis.evidence, "\n"))}};
    if (!diagnosis.remedy.empty()) {
        notes.push_back({.heading = "What to do", .body = qtText(diagnosis.remedy)});
    }
    plots_->setMarks({{toSeconds(diagnosis.from)}, {toSeconds(diagnosis.to)}});
    evidence_->setNotes(std::move(notes));
    draw();
}

void RunCausesView::draw()
{
    if (!aspect_) {
        return;
    }
    const Diagnosis none;
    const SignalChoice choice =
        figureBehind(diagnoses_.empty() ? none : diagnoses_.at(chosen_), aspect_->focus.operation);
    plots_->read(*aspect_, choice);
}

} // namespace fg

#include "app/window/pages/plan_page.h"

#include "app/window/pages/plan_summary.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/empty_page.h"
#include "app/window/parts/text.h"
#include "app/window/plan/check_panel.h"
#include "app/window/plan/plan_forms.h"
#include "app/window/plan/plan_text.h"
#include "app/window/plan/saving.h"
#include "app/window/plan/tab_order.h"
#include "app/window/plan/terms_notice.h"
#include "core/query/imported_marks.h"

#include <QEvent>
#include <QShortcut>

namespace fg {

PlanPage::PlanPage(Documents& documents, Runner& runner)
    : documents_(&documents),
      runner_(&runner),
      model_(new PlanModel(documents)),
      title_(new Line("headline", Tone::Plain)),
      place_(new Line("text", Tone::Muted)),
      unsaved_(new Line("tag", Tone::Warning, "not saved")),
      saveAs_(makeButton("link", "Save as…")),
      reload_(makeButton("link", "Reload")),
      undo_(makeButton("link", "Undo")),
      redo_(makeButton("link", "Redo")),
      save_(makeButton("button", "Save")),
      clean_(makeButton("button", "Clean nodes…")),
      check_(makeButton("button", "Check nodes")),
      run_(makeButton("primary", "Go to Run")),
      summary_(new PlanSummary),
      checkPanel_(new CheckPanel(documents)),
      forms_(new PlanForms(*model_, documents, checkPanel_)),
      text_(new PlanText(model_->text())),
      problemBar_(makeFrame("banner")),
      problem_(new Paragraph("text", Tone::Plain)),
      goToProblem_(makeButton("link", "Show")),
      nothingOpen_(makeEmpty(false)),
      onlyRuns_(makeEmpty(true)),
      content_(makeContent())
{
    setAccessibleName("Plan page");
    for (QWidget* sheet : {nothingOpen_, onlyRuns_, content_}) {
        addWidget(sheet);
    }
    // The last child goes last, after the widgets that show it.
    model_->setParent(this);
    wireButtons();

    connect(documents_, &Documents::changed, this, &PlanPage::showDocuments);
    connect(documents_, &Documents::draftChanged, this, &PlanPage::showDocuments);
    connect(documents_, &Documents::draftReplaced, this, [this] {
        text_->pointAt(std::max(documents_->problem() ? static_cast<int>(documents_->problem()->line) : 0, 1));
    });
    connect(model_, &PlanModel::pointedAt, text_, &PlanText::pointAt);
    connect(model_, &PlanModel::failed, this, &PlanPage::failed);
    connect(&model_->text(), &QTextDocument::undoAvailable, this, &PlanPage::showButtons);
    connect(&model_->text(), &QTextDocument::redoAvailable, this, &PlanPage::showButtons);
    // Checking or cleaning changes what is on the candidates, which would disturb the run.
    connect(runner_, &Runner::started, checkPanel_, &CheckPanel::stop);
    connect(runner_, &Runner::started, this, &PlanPage::showButtons);
    connect(runner_, &Runner::ended, this, &PlanPage::showButtons);
    showDocuments();
}

QWidget* PlanPage::makeEmpty(bool hasRuns)
{
    auto* empty = hasRuns ? new EmptyPage("This evaluation keeps the plan that made it",
                                          "Run it again on another candidate or on other nodes. The new runs go into "
                                          "the same evaluation.")
                          : new EmptyPage("No plan is open", "A plan names your nodes, the storage to compare and the "
                                                             "workloads. Four short steps make one.");
    if (hasRuns) {
        connect(empty->addButton("Run again"), &QPushButton::clicked, documents_, &Documents::draftStoredPlan);
    }
    connect(empty->addButton("New evaluation…"), &QPushButton::clicked, this, &PlanPage::newEvaluationWanted);
    connect(empty->addButton("Open a plan…"), &QPushButton::clicked, this, &PlanPage::planWanted);
    empty->setFocusProxy(empty->findChild<QPushButton*>());
    return empty;
}

QWidget* PlanPage::makeContent()
{
    QHBoxLayout* sides = makeRow(16);
    sides->addWidget(forms_, 4);
    sides->addWidget(makeTextSide(), 3);
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(12, content);
    column->setContentsMargins(24, 16, 20, 16);
    column->addLayout(makeHeader());
    column->addWidget(summary_);
    column->addWidget(makeTermsNotice(*documents_));
    column->addLayout(sides, 1);
    content->setFocusProxy(forms_);
    return content;
}

QLayout* PlanPage::makeHeader()
{
    place_->setElideMode(Qt::ElideMiddle);
    QHBoxLayout* where = makeRow(6);
    for (QWidget* part : std::initializer_list<QWidget*>{place_, unsaved_, saveAs_, reload_}) {
        where->addWidget(part);
    }
    where->addStretch();
    QVBoxLayout* names = makeColumn(2);
    names->addWidget(title_);
    names->addLayout(where);
    QHBoxLayout* top = makeRow(8);
    top->addLayout(names, 1);
    for (QWidget* button : {undo_, redo_, save_, clean_, check_, run_}) {
        top->addWidget(button);
    }
    return top;
}

QWidget* PlanPage::makeTextSide()
{
    problemBar_->setAccessibleName("Problem");
    goToProblem_->setAccessibleName("Show the problem");
    QHBoxLayout* row = makeRow(8, problemBar_);
    row->setContentsMargins(12, 8, 6, 8);
    row->addWidget(problem_, 1);
    row->addWidget(goToProblem_, 0, Qt::AlignTop);
    auto* side = new QWidget;
    QVBoxLayout* column = makeColumn(8, side);
    column->addWidget(text_, 1);
    column->addWidget(problemBar_);
    return side;
}

void PlanPage::wireButtons()
{
    connect(undo_, &QPushButton::clicked, text_, &PlanText::undo);
    connect(redo_, &QPushButton::clicked, text_, &PlanText::redo);
    connect(save_, &QPushButton::clicked, this, [this] { savePlan(*this, *documents_); });
    connect(saveAs_, &QPushButton::clicked, this, [this] { savePlanAs(*this, *documents_); });
    connect(reload_, &QPushButton::clicked, documents_, &Documents::reload);
    connect(goToProblem_, &QPushButton::clicked, this, &PlanPage::goToProblem);
    connect(check_, &QPushButton::clicked, this, [this] {
        forms_->turnToCheck();
        checkPanel_->start();
    });
    connect(clean_, &QPushButton::clicked, this, [this] {
        forms_->turnToCheck();
        checkPanel_->clean();
    });
    connect(run_, &QPushButton::clicked, this, [this] {
        if (runner_->running()) {
            emit runPageWanted();
        } else {
            documents_->judgeDraft([this] { emit runPageWanted(); });
        }
    });
    for (const auto& [keys, button] :
         {std::pair(QKeySequence::Undo, undo_), {QKeySequence::Redo, redo_}, {QKeySequence::Save, save_}}) {
        connect(new QShortcut(keys, content_), &QShortcut::activated, button, &QPushButton::click);
    }
}

bool PlanPage::event(QEvent* event)
{
    // The user may be back from an editor of their own.
    if (event->type() == QEvent::WindowActivate && !runner_->running()) {
        documents_->followFile();
    }
    return QStackedWidget::event(event);
}

bool PlanPage::focusNextPrevChild(bool next)
{
    orderTabsByLayout(*currentWidget());
    return QStackedWidget::focusNextPrevChild(next);
}

void PlanPage::showDocuments()
{
    const std::optional<Draft>& draft = documents_->draft();
    QWidget* empty = !hasMeasuredRuns(documents_->contents()) || documents_->isDemo() ? nothingOpen_ : onlyRuns_;
    setCurrentWidget(draft ? content_ : empty);
    setFocusProxy(currentWidget());
    if (!draft) {
        return;
    }
    title_->setText(documents_->title());
    place_->setText(draft->onDisk ? shortPathText(draft->file)
                                  : "The plan of " + pathText(documents_->evaluation().filename()));
    unsaved_->setVisible(draft->isModified() || !draft->onDisk);
    summary_->setVisible(documents_->plan().has_value());
    if (documents_->plan()) {
        summary_->setPlan(*documents_->plan());
    }
    showProblem();
    showButtons();
}

void PlanPage::showProblem()
{
    const std::optional<PlanProblem>& problem = documents_->problem();
    const int line = problem ? static_cast<int>(problem->line) : 0;
    problemBar_->setVisible(problem.has_value());
    goToProblem_->setVisible(line > 0);
    text_->markProblem(line);
    // Its figures are then those of an earlier text.
    summary_->setCurrent(!problem);
    if (problem) {
        problem_->setText((line > 0 ? QString("✕ Line %1: ").arg(line) : "✕ ") + qtText(problem->cause));
    }
}

void PlanPage::goToProblem()
{
    if (const std::optional<PlanProblem>& problem = documents_->problem()) {
        const auto line = static_cast<int>(problem->line);
        if (!forms_->turnToProblem(true)) {
            text_->setFocus();
        }
        text_->pointAt(line);
    }
}

void PlanPage::showWorkload(std::size_t index)
{
    forms_->turnToWorkload(index);
}

void PlanPage::showButtons()
{
    const bool isFree = !runner_->running();
    undo_->setEnabled(isFree && model_->text().isUndoAvailable());
    redo_->setEnabled(isFree && model_->text().isRedoAvailable());
    reload_->setVisible(documents_->draft() && documents_->draft()->onDisk);
    for (QWidget* button : {reload_, saveAs_, clean_, check_}) {
        button->setEnabled(isFree);
    }
    if (text_->isReadOnly() == isFree) {
        text_->setReadOnly(!isFree);
        forms_->setLocked(!isFree);
    }
}

} // namespace fg

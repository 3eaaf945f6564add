#include "app/window/pages/evidence_page.h"

#include "app/window/evidence/run_heats.h"
#include "app/window/evidence/run_list.h"
#include "app/window/evidence/run_sheet.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/empty_page.h"

#include <QSplitter>

namespace fg {

EvidencePage::EvidencePage(Documents& documents)
    : documents_(&documents),
      list_(new RunListView),
      sheet_(new RunSheet),
      runs_(makeRuns()),
      noRuns_(makeNoRunsPage("Every run is listed here.", this))
{
    setAccessibleName("Evidence page");
    addWidget(makeEmptyPage("No evidence yet", "Open an evaluation to see its runs, node by node.",
                            "Open an evaluation…", this, &EvidencePage::evaluationWanted));
    addWidget(noRuns_);
    addWidget(runs_);
    setFocusProxy(list_);

    connect(documents_, &Documents::replaced, this, &EvidencePage::forget);
    connect(documents_, &Documents::changed, this, &EvidencePage::follow);
    connect(list_, &RunListView::chosen, this,
            [this](RunKey run) { sheet_->read(documents_->evaluation(), run, counterpartsIn(list_->list(), run)); });
    connect(list_, &RunListView::noneChosen, sheet_, &RunSheet::forget);
    connect(list_, &RunListView::foundNothing, this, [this] { setCurrentWidget(noRuns_); });
    connect(list_, &RunListView::failed, this, &EvidencePage::failed);
    connect(sheet_, &RunSheet::failed, this, &EvidencePage::failed);
    connect(sheet_->findChild<RunHeatsView*>(), &RunHeatsView::pinWanted, this, &EvidencePage::pinWanted);
    connect(sheet_, &RunSheet::thresholdsWanted, this, &EvidencePage::thresholdsWanted);
    connect(sheet_, &RunSheet::sourcesWanted, this, &EvidencePage::sourcesWanted);
    connect(sheet_, &RunSheet::written, documents_, &Documents::refresh);
    follow();
}

QWidget* EvidencePage::makeRuns()
{
    auto* halves = new QSplitter(Qt::Vertical);
    halves->setContentsMargins(24, 14, 20, 12);
    halves->setChildrenCollapsible(false);
    halves->setHandleWidth(14);
    halves->setStyleSheet("QSplitter::handle { background: transparent; }");
    halves->addWidget(list_);
    halves->addWidget(sheet_);
    halves->setSizes({3000, 7000});
    return halves;
}

void EvidencePage::show(RunId run, std::uint32_t stream)
{
    list_->prefer({run, stream});
    sheet_->forget();
    follow();
}

void EvidencePage::showEvent(QShowEvent* /*event*/)
{
    if (stale_) {
        follow();
    }
}

void EvidencePage::forget()
{
    list_->forget();
    sheet_->forget();
}

void EvidencePage::follow()
{
    if (documents_->evaluation().empty()) {
        setCurrentIndex(0);
        return;
    }
    // A plan's evaluation need not exist yet. Choices would not tell, as excluded runs are in none.
    const bool exists = !documents_->contents().candidates.empty();
    setCurrentWidget(exists ? runs_ : noRuns_);
    stale_ = exists && !isVisible();
    if (exists && isVisible()) {
        list_->read(documents_->evaluation());
    }
}

} // namespace fg

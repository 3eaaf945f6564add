#include "app/window/pages/compare_page.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/empty_page.h"
#include "app/window/parts/text.h"
#include "app/window/results/choice_bar.h"
#include "app/window/results/compare_sheet.h"
#include "app/window/results/search_sheet.h"
#include "app/window/results/sweep_sheet.h"

namespace fg {
namespace {

QWidget* makeNothingOpen(ComparePage& page)
{
    auto* empty = new EmptyPage("Nothing to compare yet", "Measure this machine, or open an evaluation.");
    QObject::connect(empty->addButton("Try this machine"), &QPushButton::clicked, &page, &ComparePage::demoWanted);
    QObject::connect(empty->addButton("Open an evaluation…"), &QPushButton::clicked, &page,
                     &ComparePage::evaluationWanted);
    return empty;
}

QWidget* makeNoRuns(ComparePage& page)
{
    auto* empty = new EmptyPage("This evaluation has no runs yet", "Start a plan on Run. Its results appear here.");
    QObject::connect(empty->addButton("Go to Run"), &QPushButton::clicked, &page, &ComparePage::runPageWanted);
    return empty;
}

} // namespace

ComparePage::ComparePage(const Documents& documents)
    : documents_(&documents),
      choices_(new ChoiceBar),
      match_(new Line("badge", Tone::Good)),
      sheet_(new CompareSheet),
      sweepSheet_(new SweepSheet),
      searchSheet_(new SearchSheet),
      results_(makeResults()),
      nothingOpen_(makeNothingOpen(*this)),
      noRuns_(makeNoRuns(*this))
{
    setAccessibleName("Compare page");
    addWidget(nothingOpen_);
    addWidget(noRuns_);
    addWidget(results_);

    connect(documents_, &Documents::replaced, this, &ComparePage::forget);
    connect(documents_, &Documents::changed, this, &ComparePage::follow);
    connect(choices_, &ChoiceBar::picked, this, &ComparePage::read);
    connect(sweepSheet_->plot(), &LoadPlot::valuePicked, choices_, &ChoiceBar::pickValue);
    connect(&reader_, &Background::failed, this, [this](const QString& message) {
        // The last figures must not stand under another workload's name.
        hideView();
        emit failed(message);
    });
}

QWidget* ComparePage::makeResults()
{
    QHBoxLayout* bar = makeRow(12);
    bar->setContentsMargins(24, 16, 20, 0);
    bar->addWidget(choices_);
    bar->addWidget(match_);
    bar->addStretch();

    auto* sheets = new QWidget;
    QVBoxLayout* either = makeColumn(0, sheets);
    either->addWidget(sheet_);
    either->addWidget(sweepSheet_);
    either->addWidget(searchSheet_);
    sweepSheet_->hide();
    searchSheet_->hide();

    auto* results = new QWidget;
    QVBoxLayout* column = makeColumn(14, results);
    column->addLayout(bar);
    column->addWidget(makeScrolling(sheets), 1);
    return results;
}

void ComparePage::showEvent(QShowEvent* /*event*/)
{
    if (stale_) {
        read();
    }
}

void ComparePage::forget()
{
    reader_.cancel();
    choices_->setChoices({});
    hideView();
}

void ComparePage::follow()
{
    const std::vector<Choice>& choices = documents_->contents().choices;
    choices_->setChoices(choices);
    stale_ = !choices.empty();
    setCurrentWidget(choices.empty() ? noRuns_ : results_);
    if (stale_ && isVisible()) {
        read();
    }
}

void ComparePage::read()
{
    stale_ = false;
    results_->setCursor(Qt::BusyCursor);
    const std::filesystem::path file = documents_->evaluation();
    const std::string key = choices_->key();
    if (choices_->showsSweep()) {
        reader_.request([=] { return readSweepView(file, key); },
                        [this](const SweepView& view) {
                            sweepSheet_->setView(view);
                            showSheet(sweepSheet_, view.summary);
                        });
    } else if (choices_->showsSearch()) {
        reader_.request([=] { return readSearchView(file, key); },
                        [this](const SearchView& view) {
                            searchSheet_->setView(view);
                            showSheet(searchSheet_, view.summary);
                        });
    } else {
        reader_.request([=] { return readCompareView(file, key); },
                        [this](const CompareView& view) {
                            sheet_->setView(view);
                            showSheet(sheet_, view);
                        });
    }
}

void ComparePage::showSheet(QWidget* sheet, const CompareView& view)
{
    results_->unsetCursor();
    showText(*match_, (view.matched ? "✓ " : "⚠ ") + qtText(view.match));
    setTone(*match_, view.matched ? Tone::Good : Tone::Warning);
    hideAllBut(sheet);
    sheet->show();
}

void ComparePage::hideView()
{
    results_->unsetCursor();
    match_->hide();
    hideAllBut(nullptr);
}

void ComparePage::hideAllBut(const QWidget* sheet)
{
    for (QWidget* other : std::initializer_list<QWidget*>{sheet_, sweepSheet_, searchSheet_}) {
        if (other != sheet) {
            other->hide();
        }
    }
}

} // namespace fg

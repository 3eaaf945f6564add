#include "app/window/pages/compare_page.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/empty_page.h"
#include "app/window/parts/text.h"
#include "app/window/replay/replay_bar.h"
#include "app/window/results/compare_bar.h"
#include "app/window/results/compare_sheet.h"
#include "app/window/results/search_sheet.h"
#include "app/window/results/sweep_sheet.h"
#include "core/report/pins.h"

#include <QHideEvent>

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

} // namespace

ComparePage::ComparePage(Documents& documents)
    : documents_(&documents),
      sheet_(new CompareSheet),
      sweepSheet_(new SweepSheet),
      searchSheet_(new SearchSheet),
      feed_(sheet_->time()),
      playback_(sheet_->time()),
      agenda_(documents),
      bar_(new CompareBar(sheet_->time())),
      caption_(new Paragraph("caption", Tone::Plain)),
      replay_(new ReplayBar(sheet_->time(), playback_)),
      results_(makeResults()),
      nothingOpen_(makeNothingOpen(*this)),
      noRuns_(makeNoRunsPage("Its results appear here.", this))
{
    setAccessibleName("Compare page");
    // A click beside the plots takes the arrow keys back from them.
    setFocusPolicy(Qt::ClickFocus);
    addWidget(nothingOpen_);
    addWidget(noRuns_);
    addWidget(results_);
    wireViews();
    wireReplay();
    hideView();
}

QWidget* ComparePage::makeResults()
{
    auto* sheets = new QWidget;
    QVBoxLayout* either = makeColumn(0, sheets);
    either->setContentsMargins(0, 10, 0, 0);
    either->addWidget(sheet_);
    either->addWidget(sweepSheet_);
    either->addWidget(searchSheet_);
    caption_->hide();

    auto* results = new QWidget;
    QVBoxLayout* column = makeColumn(0, results);
    column->addWidget(bar_);
    column->addWidget(makeScrolling(sheets), 1);
    column->addWidget(caption_);
    column->addWidget(replay_);
    return results;
}

void ComparePage::wireViews()
{
    connect(documents_, &Documents::replaced, this, &ComparePage::forget);
    connect(documents_, &Documents::changed, this, &ComparePage::follow);
    connect(&bar_->choices(), &ChoiceBar::picked, this, &ComparePage::pickChoice);
    connect(&bar_->lens(), &LensBar::lensChanged, this, &ComparePage::read);
    connect(&bar_->lens(), &LensBar::layoutChanged, this, &ComparePage::arrange);
    connect(bar_, &CompareBar::toggled, this, &ComparePage::arrange);
    connect(sweepSheet_->plot(), &LoadPlot::valuePicked, &bar_->choices(), &ChoiceBar::pickValue);
    connect(&sheet_->cards(), &CardGrid::runWanted, this, &ComparePage::runWanted);

    connect(&feed_, &ComparisonFeed::opened, this, &ComparePage::showComparison);
    connect(&feed_, &ComparisonFeed::excerptRead, sheet_, &CompareSheet::setExcerpt);
    connect(&feed_, &ComparisonFeed::cardsRead, &sheet_->cards(), &CardGrid::setCards);
    connect(&feed_, &ComparisonFeed::plotsRead, sheet_, &CompareSheet::setPlots);
    connect(&feed_, &ComparisonFeed::pointsRead, sheet_, &CompareSheet::setPoints);
    connect(&feed_, &ComparisonFeed::heatsRead, sheet_, &CompareSheet::setHeats);
    connect(&feed_, &ComparisonFeed::momentHeatsRead, sheet_, &CompareSheet::setMomentHeats);
    connect(&feed_, &ComparisonFeed::failed, this, &ComparePage::fail);
    connect(&reader_, &Background::failed, this, &ComparePage::fail);
}

void ComparePage::showEvent(QShowEvent* /*event*/)
{
    if (stale_) {
        read();
    }
}

void ComparePage::hideEvent(QHideEvent* event)
{
    if (!event->spontaneous() && playback_.playing()) {
        playback_.toggle();
    }
}

void ComparePage::forget()
{
    present(false, false);
    reader_.cancel();
    feed_.close();
    bar_->choices().setChoices({});
    bar_->lens().turnTo({});
    awaited_ = Viewpoint();
    playAwaited_ = false;
    playback_.stop();
    hideView();
}

void ComparePage::follow()
{
    const Contents& contents = documents_->contents();
    const std::string before = bar_->choices().key();
    bar_->choices().setChoices(contents.choices);
    bar_->lens().setCandidates(contents.candidates);
    if (hideNames_) {
        bar_->choices().setDisguise(disguise());
    }
    if (bar_->choices().key() != before && !awaited_) {
        awaited_ = Viewpoint();
    }
    stale_ = !contents.choices.empty();
    setCurrentWidget(contents.choices.empty() ? noRuns_ : results_);
    if (stale_ && isVisible()) {
        read();
    }
}

void ComparePage::pickChoice()
{
    bar_->lens().forgetChoice();
    agenda_.leave();
    playback_.stop();
    awaited_ = Viewpoint();
    read();
}

Viewpoint ComparePage::viewpoint() const
{
    Viewpoint viewpoint = bar_->choices().viewpoint();
    if (sheet_->isVisible()) {
        const Viewpoint& lens = bar_->lens().viewpoint();
        viewpoint.lens = lens.lens;
        viewpoint.columns = lens.columns;
        viewpoint.candidate = lens.candidate;
        viewpoint.selection = sheet_->time().selection();
        viewpoint.playhead = sheet_->time().playhead();
    }
    return viewpoint;
}

void ComparePage::turnTo(const Viewpoint& viewpoint)
{
    if (!bar_->choices().turnTo(viewpoint)) {
        emit failed(
            "The runs of that view are no longer compared: they may have been excluded. Evidence lists all runs.");
        return;
    }
    bar_->lens().turnTo(viewpoint);
    playback_.stop();
    awaited_ = viewpoint;
    stale_ = true;
    if (isVisible()) {
        read();
    }
}

void ComparePage::read()
{
    stale_ = false;
    results_->setCursor(Qt::BusyCursor);
    reader_.cancel();
    feed_.close();
    const std::filesystem::path file = documents_->evaluation();
    const std::string key = bar_->choices().key();
    Lens lens = bar_->lens().viewpoint().lens;
    lens.hideNames = hideNames_;
    if (bar_->choices().showsSweep()) {
        reader_.request([=] { return readSweepView(file, key, lens.hideNames); },
                        [this](const SweepView& view) {
                            sweepSheet_->setView(view);
                            showSheet(sweepSheet_, view.summary);
                        });
    } else if (bar_->choices().showsSearch()) {
        reader_.request([=] { return readSearchView(file, key, lens.hideNames); },
                        [this](const SearchView& view) {
                            searchSheet_->setView(view);
                            showSheet(searchSheet_, view.summary);
                        });
    } else {
        feed_.open(file, key, lens);
    }
}

void ComparePage::showComparison()
{
    const Comparison& comparison = *feed_.comparison();
    TimeCursor& cursor = sheet_->time();
    std::vector<double> moments = comparison.moments();
    sheet_->setView(comparison.view());
    cursor.setSmallestWindow(moments.empty() ? 1 : 2 * moments.front());
    cursor.setStops(moments);
    playback_.setRecording(std::move(moments), comparison.view().plots.events);
    if (const std::optional<Viewpoint> awaited = std::exchange(awaited_, std::nullopt)) {
        cursor.select(awaited->selection);
        cursor.forgetHistory();
        if (awaited->playhead) {
            playback_.seek(*awaited->playhead);
        }
    }
    showSheet(sheet_, comparison.view());
    arrange();
    if (std::exchange(playAwaited_, false)) {
        playback_.toggle();
    }
}

void ComparePage::arrange()
{
    if (feed_.comparison() == nullptr) {
        return;
    }
    const LensBar& lens = bar_->lens();
    const bool columns = lens.viewpoint().columns;
    const std::optional<std::size_t> whose = lens.nodesOf();
    sheet_->arrange({.columns = columns,
                     .nodesOf = feed_.comparison()->hasSeveralNodes() ? whose : std::nullopt,
                     .notes = bar_->notesWanted(),
                     .presenting = presenting_,
                     .briefCards = bar_->briefWanted()});
    feed_.setNodesOf(columns ? std::nullopt : whose);
    wireCharts();
}

void ComparePage::wireCharts()
{
    // Columns come and go with the candidates.
    for (Chart* chart : findChildren<Chart*>()) {
        chart->setPinnable(true);
        connect(chart, &Chart::pinWanted, this, &ComparePage::pin, Qt::UniqueConnection);
        connect(chart, &Chart::failed, this, &ComparePage::failed, Qt::UniqueConnection);
    }
}

void ComparePage::pin()
{
    Viewpoint shown = viewpoint();
    // A heat map is of one candidate, and the others carry no place.
    const std::vector<CandidateEntry>& candidates = documents_->contents().candidates;
    if (const QVariant place = sender()->property("candidate"); place.isValid() && place.toUInt() < candidates.size()) {
        shown.candidate = candidates[place.toUInt()].name;
    }
    emit pinWanted(pinOf(shown, sender()->objectName().toStdString()));
}

void ComparePage::showSheet(QWidget* sheet, const CompareView& view)
{
    results_->unsetCursor();
    bar_->setView(view, feed_.comparison());
    replay_->setHasTime(sheet == sheet_);
    const Viewpoint shown = bar_->choices().viewpoint();
    const std::string value = shown.value.empty() ? "" : " = " + shown.value;
    results_->setAccessibleDescription(qtText(disguise().words(shown.workload + value + " · " + shown.scale)));
    for (QWidget* other : std::initializer_list<QWidget*>{sheet_, sweepSheet_, searchSheet_}) {
        if (other != sheet) {
            other->hide();
        }
    }
    sheet->show();
    wireCharts();
    showAgenda();
}

void ComparePage::hideView()
{
    results_->unsetCursor();
    bar_->clearView();
    replay_->setHasTime(false);
    for (QWidget* sheet : std::initializer_list<QWidget*>{sheet_, sweepSheet_, searchSheet_}) {
        sheet->hide();
    }
}

void ComparePage::fail(const QString& message)
{
    // The last figures must not stand under another workload's name.
    playback_.stop();
    playAwaited_ = false;
    hideView();
    emit failed(message);
}

} // namespace fg

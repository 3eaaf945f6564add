#include "app/window/evidence/run_list.h"

#include "app/window/evidence/cells_view.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "core/measure/text.h"

#include <QLineEdit>
#include <QShortcut>

namespace fg {

RunListView::RunListView() : search_(new QLineEdit), count_(new Line("text", Tone::Muted)), view_(new CellsView("Runs"))
{
    setRole(*search_, "field");
    search_->setAccessibleName("Search the runs");
    search_->setPlaceholderText("Search by candidate, workload, state, host or note");
    search_->setClearButtonEnabled(true);
    search_->setFixedWidth(380);
    QHBoxLayout* bar = makeRow(14);
    bar->addWidget(new Line("headline", Tone::Plain, "Runs"));
    bar->addWidget(count_, 1);
    bar->addWidget(search_);
    QVBoxLayout* column = makeColumn(8, this);
    column->addLayout(bar);
    column->addWidget(view_, 1);

    connect(search_, &QLineEdit::textChanged, this, [this](const QString& text) {
        view_->search(text);
        keepChoiceListed();
        showCount();
    });
    connect(search_, &QLineEdit::returnPressed, view_, qOverload<>(&QWidget::setFocus));
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, search_, qOverload<>(&QWidget::setFocus));
    connect(view_, &CellsView::chosen, this, [this](std::size_t place) {
        chosen_ = list_.runs.at(place).key;
        emit chosen(*chosen_);
    });
    connect(&lister_, &Background::failed, this, &RunListView::failed);
    connect(&totaller_, &Background::failed, this, &RunListView::failed);
    setFocusProxy(view_);
}

void RunListView::read(const std::filesystem::path& evaluation)
{
    evaluation_ = evaluation;
    lister_.request([evaluation] { return readRunList(evaluation); }, [this](RunList list) { adopt(std::move(list)); });
}

void RunListView::forget()
{
    lister_.cancel();
    totaller_.cancel();
    list_ = {};
    totals_.clear();
    chosen_.reset();
    fill();
    search_->clear();
}

void RunListView::prefer(RunKey run)
{
    totaller_.cancel();
    search_->clear();
    chosen_ = run;
    scrollToChosen_ = true;
}

void RunListView::adopt(RunList list)
{
    // Only a run that was going on can have other figures now.
    totaller_.cancel();
    for (const ListedRun& run : list_.runs) {
        if (run.state == RunState::Running) {
            totals_.erase(run.key);
        }
    }
    list_ = std::move(list);
    fill();
    if (list_.runs.empty()) {
        emit foundNothing();
        return;
    }
    if (!keepChoiceListed()) {
        const auto found = std::ranges::find(list_.runs, chosen_, &ListedRun::key);
        if (scrollToChosen_) {
            view_->choose(found - list_.runs.begin());
        }
        emit chosen(found->key);
    }
    scrollToChosen_ = false;
    readTotals();
}

bool RunListView::keepChoiceListed()
{
    const auto found = std::ranges::find(list_.runs, chosen_, &ListedRun::key);
    if (found != list_.runs.end() && view_->shows(found - list_.runs.begin())) {
        return false;
    }
    if (const std::optional<std::size_t> first = view_->firstShown()) {
        view_->choose(*first);
        chosen_ = list_.runs.at(*first).key;
        emit chosen(*chosen_);
    } else {
        chosen_.reset();
        emit noneChosen();
    }
    return true;
}

void RunListView::readTotals()
{
    std::vector<RunKey> missing;
    for (const ListedRun& run : list_.runs) {
        if (!totals_.contains(run.key)) {
            missing.push_back(run.key);
        }
    }
    if (!missing.empty()) {
        totaller_.request([file = evaluation_, missing] { return readRunTotals(file, missing, 400ms); },
                          [this](RunTotals totals) {
                              totals_.merge(totals);
                              fill();
                              keepChoiceListed();
                              readTotals();
                          });
    }
}

void RunListView::fill()
{
    addTotals(list_, totals_);
    QStringList words;
    for (const ListedRun& run : list_.runs) {
        words << qtText(run.words);
    }
    view_->setCells(list_.cells, words);
    showCount();
}

void RunListView::showCount()
{
    const QString all = qtText(plural(list_.runs.size(), "run"));
    const int shown = view_->model()->rowCount();
    if (search_->text().trimmed().isEmpty()) {
        count_->setText(list_.runs.empty() ? ""
                                           : all + (totals_.size() < list_.runs.size() ? " · reading figures…" : ""));
    } else {
        count_->setText(shown == 0 ? "None of " + all + " has those words. Try fewer."
                                   : QString::number(shown) + " of " + all);
    }
}

} // namespace fg

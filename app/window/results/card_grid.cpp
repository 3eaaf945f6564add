#include "app/window/results/card_grid.h"

#include <QEvent>
#include <QGridLayout>

#include <algorithm>

namespace fg {
namespace {

constexpr int gap = 12;

} // namespace

CardGrid::CardGrid() : grid_(new QGridLayout(this))
{
    grid_->setContentsMargins({});
    grid_->setSpacing(gap);
}

void CardGrid::setCards(const std::vector<Card>& cards)
{
    for (; views_.size() > cards.size(); views_.pop_back()) {
        delete views_.back();
    }
    while (views_.size() < cards.size()) {
        views_.push_back(new CardView);
        // The columns decide its width, whatever its names ask for.
        views_.back()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    arrange();
    for (std::size_t index = 0; index < cards.size(); ++index) {
        views_[index]->setCard(cards[index]);
    }
}

bool CardGrid::event(QEvent* event)
{
    const bool handled = QWidget::event(event);
    if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize || event->type() == QEvent::Show) {
        levelFigures();
    }
    return handled;
}

void CardGrid::levelFigures()
{
    CardView::Heights tallest{};
    for (const CardView* view : views_) {
        std::ranges::transform(tallest, view->comparisonHeights(), tallest.begin(), std::ranges::max);
    }
    for (CardView* view : views_) {
        view->reserveForComparisons(tallest);
    }
}

void CardGrid::resizeEvent(QResizeEvent* /*event*/)
{
    if (columnsThatFit() != columns_) {
        arrange();
    }
}

int CardGrid::columnsThatFit() const
{
    const auto most = static_cast<std::uint64_t>(std::max((width() + gap) / (CardView::narrowest + gap), 1));
    const std::uint64_t count = std::max<std::uint64_t>(views_.size(), 1);
    return static_cast<int>(ceilDivide(count, ceilDivide(count, most)));
}

void CardGrid::arrange()
{
    columns_ = columnsThatFit();
    for (int index = 0; CardView* view : views_) {
        grid_->removeWidget(view);
        grid_->addWidget(view, index / columns_, index % columns_);
        ++index;
    }
    for (int column = 0; column < grid_->columnCount(); ++column) {
        grid_->setColumnStretch(column, column < columns_ ? 1 : 0);
    }
}

} // namespace fg

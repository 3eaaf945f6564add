#include "app/window/results/card_grid.h"

#include "app/window/parts/text.h"
#include "plots/theme.h"

#include <QEvent>

#include <algorithm>

namespace fg {
namespace {

constexpr int gap = 12;

} // namespace

CardGrid::CardGrid() : list_(makeRow(gap, this)), heading_(new QWidget)
{
    // The same shares of the width as in a row.
    QHBoxLayout* row = makeRow(8, heading_);
    row->setContentsMargins(12, 0, 6, 3);
    auto* indent = new Swatch;
    QSizePolicy keepsItsRoom = indent->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    indent->setSizePolicy(keepsItsRoom);
    row->addWidget(indent);
    indent->hide();
    auto* candidate = new Line("small", Tone::Muted, "candidate");
    candidate->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row->addWidget(candidate, CardView::nameWidth);
    for (Line*& label : labels_) {
        label = new Line("small", Tone::Muted);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        row->addWidget(label, CardView::figureWidth);
    }
    list_->addWidget(heading_);
    heading_->hide();
}

void CardGrid::setCards(const std::vector<Card>& cards)
{
    cards_ = cards;
    if (views_.size() != cards_.size() || form_ != formThatFits() || scale_ != textScale()) {
        rebuild();
    }
    for (std::size_t index = 0; index < cards_.size(); ++index) {
        views_[index]->setCard(cards_[index]);
    }
    for (std::size_t index = 0; index < labels_.size(); ++index) {
        const bool known = !cards_.empty() && index < cards_.front().figures.size();
        labels_.at(index)->setText(known ? qtText(cards_.front().figures[index].label) : QString());
    }
}

void CardGrid::setLeads(bool leads)
{
    leads_ = leads;
    for (CardView* view : views_) {
        view->setLeads(leads);
    }
}

void CardGrid::setBrief(bool brief)
{
    if (std::exchange(brief_, brief) != brief) {
        setSteady(false);
        setCards(std::vector(cards_));
    }
}

void CardGrid::setSteady(bool steady)
{
    if (std::exchange(steady_, steady) != steady) {
        setMinimumHeight(steady ? height() : 0);
    }
}

CardView::Form CardGrid::formThatFits() const
{
    if (brief_) {
        return CardView::Form::Brief;
    }
    const int each = ((width() + gap) / std::max(static_cast<int>(cards_.size()), 1)) - gap;
    if (each < scaled(CardView::narrowest) && cards_.size() > 1) {
        return CardView::Form::Row;
    }
    return each < scaled(CardView::roomy) ? CardView::Form::NarrowCard : CardView::Form::Card;
}

void CardGrid::rebuild()
{
    qDeleteAll(std::exchange(views_, {}));
    form_ = formThatFits();
    scale_ = textScale();
    const bool rows = form_ == CardView::Form::Row;
    list_->setDirection(rows ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    list_->setSpacing(rows ? 0 : gap / (brief_ ? 2 : 1));
    heading_->setVisible(rows);
    while (views_.size() < cards_.size()) {
        CardView* view = views_.emplace_back(new CardView(form_));
        // The grid decides its width, whatever its names ask for.
        view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        view->setLeads(leads_);
        connect(view, &CardView::runWanted, this, &CardGrid::runWanted);
        list_->addWidget(view, 1);
    }
}

bool CardGrid::event(QEvent* event)
{
    const bool handled = QWidget::event(event);
    const bool resized = event->type() == QEvent::Resize || event->type() == QEvent::StyleChange;
    if (event->type() == QEvent::StyleChange) {
        setSteady(false);
    }
    if (resized && (form_ != formThatFits() || scale_ != textScale())) {
        setCards(std::vector(cards_));
    }
    if (resized || event->type() == QEvent::LayoutRequest || event->type() == QEvent::Show) {
        levelFigures();
    }
    return handled;
}

void CardGrid::levelFigures()
{
    if (form_ == CardView::Form::Row) {
        return;
    }
    reserved_ = steady_ ? reserved_ : CardView::Heights{};
    for (const CardView* view : views_) {
        std::ranges::transform(reserved_, view->heights(), reserved_.begin(), std::ranges::max);
    }
    for (CardView* view : views_) {
        view->reserve(reserved_);
    }
}

} // namespace fg

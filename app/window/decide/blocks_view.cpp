#include "app/window/decide/blocks_view.h"

#include "app/window/decide/blocks_copy.h"
#include "app/window/parts/controls.h"
#include "core/record/document_parts.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QScrollBar>

#include <algorithm>

namespace fg {
namespace {

constexpr int besideBar = 6;

} // namespace

BlocksView::BlocksView(const QString& name, BlockActions actions) : actions_(std::move(actions)), grid_(new QGridLayout)
{
    setAccessibleName(name);
    setRole(*this, "reading");
    setRole(*verticalScrollBar(), "bar");
    setFocusPolicy(Qt::TabFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // Otherwise every line would wrap anew when the bar comes or goes.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setWidgetResizable(true);
    grid_->setContentsMargins({});
    grid_->setSpacing(12);
    grid_->setColumnStretch(0, 1);
    grid_->setColumnStretch(1, 1);
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(0, content);
    column->setContentsMargins(0, 2, besideBar, 16);
    column->addLayout(grid_);
    column->addStretch(1);
    setWidget(content);
    viewport()->setAutoFillBackground(false);
    content->setAutoFillBackground(false);
    // A table shows its own current cell, and what is clicked is in sight already.
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*from*/, QWidget* to) {
        if (widget()->isAncestorOf(to) && dynamic_cast<BlockTable*>(to) == nullptr && to->visibleRegion().isEmpty() &&
            updatesEnabled()) {
            ensureWidgetVisible(to, 0, 0);
        }
    });
}

void BlocksView::setBlocks(doc::Blocks blocks)
{
    std::erase_if(blocks, [](const doc::Block& block) { return std::holds_alternative<doc::Signatures>(block); });
    blocks_ = std::move(blocks);
    const int scrolled = verticalScrollBar()->value();
    setUpdatesEnabled(false);
    std::vector<Shown> old = std::exchange(shown_, {});
    for (const Shown& each : old) {
        grid_->removeWidget(each.widget);
    }
    for (const doc::Block& block : blocks_) {
        const auto same = std::ranges::find(old, shapeOf(block), &Shown::shape);
        if (same != old.end()) {
            shown_.push_back(*same);
            old.erase(same);
        } else {
            shown_.push_back({shapeOf(block), makeBlockWidget(block, actions_)});
            // Tables and tiles arrange themselves for their width.
            shown_.back().widget->resize(widget()->width() - besideBar, 0);
        }
    }
    for (const Shown& each : old) {
        if (each.widget->isAncestorOf(window()->focusWidget())) {
            setFocus();
        }
        each.widget->hide();
        each.widget->deleteLater();
    }
    arrange();
    // Now and from the inside out, so that no half-arranged state is painted.
    for (const Shown& each : shown_) {
        each.widget->layout()->activate();
    }
    QCoreApplication::sendPostedEvents(widget(), QEvent::LayoutRequest);
    QCoreApplication::sendPostedEvents(viewport(), QEvent::LayoutRequest);
    verticalScrollBar()->setValue(scrolled);
    setUpdatesEnabled(true);
}

void BlocksView::arrange()
{
    bool isSecond = false;
    for (int row = 0, index = 0; index < std::ssize(blocks_); ++index) {
        const bool isFirst =
            !isSecond && isHalf(blocks_[index]) && index + 1 < std::ssize(blocks_) && isHalf(blocks_[index + 1]);
        grid_->addWidget(shown_[index].widget, row, isSecond ? 1 : 0, 1, isFirst || isSecond ? 1 : 2);
        row += isFirst ? 0 : 1;
        isSecond = isFirst;
    }
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
        shown_[index].widget->present(blocks_[index]);
        shown_[index].widget->show();
    }
}

void BlocksView::copy() const
{
    QGuiApplication::clipboard()->setText(tabbedText(blocks_));
}

void BlocksView::scrollToBlock(std::size_t index)
{
    if (index < shown_.size()) {
        verticalScrollBar()->setValue(shown_[index].widget->y());
    }
}

void BlocksView::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy)) {
        copy();
    } else {
        QScrollArea::keyPressEvent(event);
    }
}

} // namespace fg

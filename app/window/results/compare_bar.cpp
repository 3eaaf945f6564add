#include "app/window/results/compare_bar.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/results/sheet_notes.h"
#include "plots/time_cursor.h"

#include <QShortcut>

namespace fg {

CompareBar::CompareBar(TimeCursor& cursor)
    : cursor_(&cursor),
      match_(new Line("badge", Tone::Good)),
      namesakes_(makeButton("link", {})),
      notes_(makeButton("smallButton", {})),
      brief_(makeButton("smallButton", "Brief cards")),
      undo_(makeButton("link", "Undo zoom")),
      whole_(makeButton("link", "Whole time"))
{
    notes_->setCheckable(true);
    brief_->setCheckable(true);
    brief_->setToolTip("Leave the room to the plots");
    notes_->setAccessibleName("Show what to bear in mind");
    undo_->setToolTip("Ctrl+Z");
    whole_->setToolTip("Esc");

    QHBoxLayout* top = makeRow(12);
    top->addWidget(choices_);
    top->addWidget(match_);
    top->addWidget(namesakes_);
    top->addStretch();
    top->addWidget(brief_);
    top->addWidget(notes_);
    QHBoxLayout* second = makeRow(4);
    second->addWidget(lens_, 1);
    second->addWidget(undo_);
    second->addWidget(whole_);
    QVBoxLayout* column = makeColumn(8, this);
    column->setContentsMargins(24, 12, 20, 0);
    column->addLayout(top);
    column->addLayout(second);

    connect(namesakes_, &QPushButton::clicked, lens_, &LensBar::toggleNamesakes);
    connect(notes_, &QPushButton::clicked, this, &CompareBar::toggled);
    connect(brief_, &QPushButton::clicked, this, &CompareBar::toggled);
    connect(undo_, &QPushButton::clicked, cursor_, &TimeCursor::undo);
    connect(whole_, &QPushButton::clicked, this, [this] { cursor_->select(std::nullopt); });
    connect(new QShortcut(QKeySequence::Undo, this), &QShortcut::activated, cursor_, &TimeCursor::undo);
    connect(new QShortcut(QKeySequence::Redo, this), &QShortcut::activated, cursor_, &TimeCursor::redo);
    connect(cursor_, &TimeCursor::windowChanged, this, &CompareBar::showZoom);
    clearView();
}

bool CompareBar::notesWanted() const
{
    return notes_->isChecked();
}

bool CompareBar::briefWanted() const
{
    return brief_->isChecked() && !brief_->isHidden();
}

void CompareBar::setView(const CompareView& view, const Comparison* comparison)
{
    showText(*match_, (view.matched ? "✓ " : "⚠ ") + qtText(view.match));
    setTone(*match_, view.matched ? Tone::Good : Tone::Warning);
    hasLens_ = comparison != nullptr;
    const bool mixed = !view.differences.empty();
    namesakes_->setText(mixed ? "Matched runs only" : "Show them anyway");
    namesakes_->setVisible(hasLens_ &&
                           (mixed || std::ranges::any_of(comparison->options().others, &LensOptions::Other::namesake)));
    const auto warnings = std::ranges::count(notesOf(view), Tone::Warning, &Note::tone);
    notes_->setText(warnings == 0 ? "Bear in mind" : QString("⚠ Bear in mind: %1").arg(warnings));
    notes_->setVisible(hasLens_);
    brief_->setVisible(hasLens_ && view.cards.size() > 3);
    if (hasLens_) {
        lens_->offer(*comparison);
    }
    setPresenting(presenting_);
}

void CompareBar::clearView()
{
    hasLens_ = false;
    for (QWidget* part : std::initializer_list<QWidget*>{match_, namesakes_, notes_, brief_}) {
        part->hide();
    }
    setPresenting(presenting_);
}

void CompareBar::setPresenting(bool presenting)
{
    if (std::exchange(presenting_, presenting) != presenting) {
        brief_->setChecked(presenting);
    }
    lens_->setVisible(hasLens_ && !presenting);
    showZoom();
}

void CompareBar::showZoom()
{
    undo_->setVisible(!lens_->isHidden() && cursor_->canUndo());
    whole_->setVisible(!lens_->isHidden() && cursor_->selection());
}

} // namespace fg

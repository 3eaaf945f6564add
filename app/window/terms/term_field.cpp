#include "app/window/terms/term_field.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "app/window/work/term_book.h"

#include <QFocusEvent>

namespace fg {
namespace {

constexpr int pauseMilliseconds = 900;

} // namespace

TermField* TermField::make(TermBook& book, const TermKey& key)
{
    switch (key.type) {
    case TermType::Prose:
        return makeProseField(book, key);
    case TermType::Image:
        return makeImageField(book, key);
    case TermType::Choice:
    case TermType::Candidate:
    case TermType::Workload:
    case TermType::Feature:
        return makePickerField(book, key);
    default:
        return makeLineField(book, key);
    }
}

TermField::TermField(TermBook& book, const TermKey& key) : book_(&book), key_(&key)
{
    pause_.setSingleShot(true);
    pause_.setInterval(pauseMilliseconds);
    connect(&pause_, &QTimer::timeout, this, &TermField::endTyping);
    // A window destroys its members before its widgets, and those lose the focus as they go.
    connect(&book, &QObject::destroyed, this, [this] { typing_ = false; });
    connect(&book, &TermBook::left, this, [this] { typing_ = false; });
}

void TermField::adopt(QWidget& control)
{
    makeRow(8, this)->addWidget(&control, 1);
    setFocusProxy(&control);
    control.setAccessibleName(qtText(key_->label));
    control.setAccessibleDescription(qtText(key_->help));
    control.installEventFilter(this);
}

void TermField::setPlace(TermPlace place)
{
    endTyping();
    place_ = std::move(place);
    follow();
}

QString TermField::value() const
{
    const Term term = book_->typed(place_);
    const auto found = term.values.find(key_->name);
    return found != term.values.end() ? qtText(found->second) : QString();
}

QString TermField::problem() const
{
    if (typing_ || value().isEmpty()) {
        return {};
    }
    if (const std::optional<TermProblem> found = book_->problemOf(place_); !found || found->key == key_->name) {
        return found ? qtText(found->message) : QString();
    }
    // The book names only the first.
    try {
        readBack(book_->typed(place_), key_->name);
    } catch (const BadTerm& error) {
        return error.key == key_->name ? qtText(error.what()) : QString();
    }
    return {};
}

void TermField::type(const QString& text, bool whole)
{
    typing_ = true;
    whole ? pause_.start() : pause_.stop();
    book_->type(place_, std::string(key_->name), text.toStdString());
}

void TermField::endTyping()
{
    pause_.stop();
    if (std::exchange(typing_, false)) {
        book_->commit(place_);
    }
}

void TermField::choose(const QString& text)
{
    type(text, false);
    endTyping();
}

void TermField::hideEvent(QHideEvent* event)
{
    if (!event->spontaneous()) {
        endTyping();
    }
}

bool TermField::eventFilter(QObject* /*watched*/, QEvent* event)
{
    // Whoever turns to another window, to look up the rest of a figure, has not finished it.
    if (const auto* focus = dynamic_cast<QFocusEvent*>(event); focus != nullptr && focus->lostFocus() &&
                                                               focus->reason() != Qt::ActiveWindowFocusReason &&
                                                               focus->reason() != Qt::PopupFocusReason) {
        endTyping();
    }
    return false;
}

} // namespace fg

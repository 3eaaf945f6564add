#include "app/window/run/note_field.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/look.h"
#include "app/window/parts/text.h"
#include "core/measure/units.h"
#include "core/store/margin.h"

#include <QLineEdit>

namespace fg {

NoteField::NoteField() : text_(new QLineEdit), add_(makeButton("link", "Add"))
{
    setRole(*text_, "field");
    text_->setAccessibleName("Note");
    text_->setPlaceholderText("A note at this moment");
    text_->setMaxLength(1000);
    add_->setAccessibleName("Add the note");
    QHBoxLayout* row = makeRow(6, this);
    row->addWidget(text_, 1);
    row->addWidget(add_);

    connect(text_, &QLineEdit::textChanged, this, &NoteField::pin);
    connect(text_, &QLineEdit::returnPressed, this, &NoteField::add);
    connect(add_, &QPushButton::clicked, this, &NoteField::add);
    connect(&writer_, &Background::failed, this, &NoteField::showState);
    connect(&writer_, &Background::failed, this, &NoteField::failed);
    showState();
}

void NoteField::setMoment(std::optional<Moment> now)
{
    now_ = std::move(now);
    showState();
}

void NoteField::pin()
{
    if (text_->text().isEmpty()) {
        pinned_.reset();
    } else if (!pinned_) {
        pinned_ = now_;
    }
    showState();
}

void NoteField::add()
{
    const std::string text = text_->text().trimmed().toStdString();
    if (!pinned_ || text.empty() || writer_.busy()) {
        return;
    }
    writer_.request(
        [moment = *pinned_, text] {
            addNote(moment.evaluation, {.run = moment.run, .at = moment.at, .text = text});
            return true;
        },
        [this](bool /*written*/) {
            text_->clear();
            emit added();
        });
    showState();
}

void NoteField::showState()
{
    text_->setEnabled(now_ || pinned_);
    text_->setReadOnly(writer_.busy());
    add_->setEnabled(pinned_.has_value());
    add_->setText(pinned_ ? "Add at " + qtText(formatClock(pinned_->at)) : "Add");
}

} // namespace fg

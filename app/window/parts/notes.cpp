#include "app/window/parts/notes.h"

#include "plots/theme.h"

#include <QEvent>
#include <QScrollBar>

namespace fg {
namespace {

void writeBlock(QTextDocument& document, const QString& text, Tone tone, QFont::Weight weight, int spaceAbove)
{
    QTextCharFormat letters;
    letters.setFont(fontOf(12, weight));
    letters.setForeground(colourOf(tone));
    QTextBlockFormat block;
    block.setTopMargin(spaceAbove);

    QTextCursor cursor(&document);
    cursor.movePosition(QTextCursor::End);
    if (!document.isEmpty()) {
        cursor.insertBlock(block);
    }
    cursor.insertText(text, letters);
}

} // namespace

Notes::Notes(const QString& name)
{
    setAccessibleName(name);
    setRole(*this, "notes");
    setRole(*verticalScrollBar(), "bar");
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setAcceptDrops(false);
    setTabChangesFocus(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    setMinimumHeight(80);
}

void Notes::setNotes(std::vector<Note> notes)
{
    if (notes != notes_) {
        notes_ = std::move(notes);
        rewrite();
    }
}

void Notes::add(const Note& note)
{
    QScrollBar& bar = *verticalScrollBar();
    const bool atEnd = bar.value() == bar.maximum();
    notes_.push_back(note);
    write(note);
    if (atEnd) {
        moveCursor(QTextCursor::End);
    }
}

void Notes::changeEvent(QEvent* event)
{
    // The text holds its colours itself.
    if (event->type() == QEvent::StyleChange) {
        rewrite();
    }
    QTextEdit::changeEvent(event);
}

void Notes::write(const Note& note)
{
    writeBlock(*document(), note.heading, note.tone, note.body.isEmpty() ? QFont::Normal : QFont::DemiBold, 8);
    if (!note.body.isEmpty()) {
        writeBlock(*document(), note.body, Tone::Plain, QFont::Normal, 2);
    }
}

void Notes::rewrite()
{
    clear();
    for (const Note& note : notes_) {
        write(note);
    }
    moveCursor(QTextCursor::Start);
}

} // namespace fg

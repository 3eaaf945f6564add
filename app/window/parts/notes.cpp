#include "app/window/parts/notes.h"

#include "plots/theme.h"

#include <QEvent>
#include <QScrollBar>
#include <QTextTable>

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

void writeTable(QTextDocument& document, const QList<QStringList>& rows)
{
    QTextTableFormat format;
    format.setBorder(0);
    format.setCellSpacing(0);
    format.setCellPadding(scaled(3));
    format.setWidth(QTextLength(QTextLength::PercentageLength, 100));
    QTextCursor cursor(&document);
    cursor.movePosition(QTextCursor::End);
    const auto columns = static_cast<int>(rows.front().size());
    const QTextTable* table = cursor.insertTable(static_cast<int>(rows.size()), columns, format);
    for (int row = 0; row < rows.size(); ++row) {
        QTextCharFormat letters;
        letters.setFont(fontOf(12));
        letters.setForeground(colourOf(row == 0 ? Tone::Muted : Tone::Plain));
        for (int column = 0; column < columns; ++column) {
            QTextCursor cell = table->cellAt(row, column).firstCursorPosition();
            QTextBlockFormat block;
            block.setNonBreakableLines(row > 0 && column > 0);
            cell.setBlockFormat(block);
            cell.insertText(rows[row].value(column), letters);
        }
    }
}

} // namespace

Notes::Notes(const QString& name)
{
    setAccessibleName(name);
    setRole(*this, "notes");
    setRole(*verticalScrollBar(), "bar");
    setRole(*horizontalScrollBar(), "bar");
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
    const bool alone = note.body.isEmpty() && note.table.isEmpty();
    writeBlock(*document(), note.heading, note.tone, alone ? QFont::Normal : QFont::DemiBold, 8);
    if (!note.body.isEmpty()) {
        writeBlock(*document(), note.body, Tone::Plain, QFont::Normal, 2);
    }
    if (!note.table.isEmpty()) {
        writeTable(*document(), note.table);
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

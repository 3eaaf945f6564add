#include "app/window/plan/plan_text.h"

#include "app/window/parts/look.h"
#include "app/window/plan/toml_highlighter.h"
#include "plots/theme.h"

#include <QFontDatabase>
#include <QMimeData>
#include <QPainter>
#include <QScrollBar>

namespace fg {

PlanText::PlanText(QTextDocument& text) : highlighter_(new TomlHighlighter(this)), gutter_(new QWidget(this))
{
    setAccessibleName("Plan text");
    setRole(*this, "editor");
    setRole(*verticalScrollBar(), "bar");
    setDocument(&text);
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPixelSize(12);
    setFont(font);
    setTabChangesFocus(true);
    highlighter_->setDocument(&text);
    gutter_->installEventFilter(this);
    connect(this, &PlanText::blockCountChanged, this, &PlanText::placeGutter);
    connect(this, &PlanText::updateRequest, gutter_, qOverload<>(&QWidget::update));
    connect(this, &PlanText::cursorPositionChanged, this, &PlanText::markLines);
}

void PlanText::pointAt(int line)
{
    if (const QTextBlock block = document()->findBlockByNumber(line - 1); block.isValid()) {
        setTextCursor(QTextCursor(block));
        ensureCursorVisible();
    }
}

void PlanText::markProblem(int line)
{
    problemLine_ = line;
    markLines();
    gutter_->update();
}

bool PlanText::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == gutter_ && event->type() == QEvent::Paint) {
        paintGutter();
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void PlanText::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        highlighter_->rehighlight();
        markLines();
    }
}

void PlanText::keyPressEvent(QKeyEvent* event)
{
    // Shift+Enter would insert what looks like a line end, but is none to TOML.
    if (event->matches(QKeySequence::InsertLineSeparator) && !isReadOnly()) {
        insertPlainText("\n");
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void PlanText::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

bool PlanText::canInsertFromMimeData(const QMimeData* source) const
{
    return !source->hasUrls() && QPlainTextEdit::canInsertFromMimeData(source);
}

void PlanText::placeGutter()
{
    const int width = fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 10))) + 10;
    if (viewportMargins().left() != width) {
        setViewportMargins(width, 0, 0, 0);
    }
    gutter_->setGeometry(viewport()->x() - width, viewport()->y(), width, viewport()->height());
}

void PlanText::paintGutter()
{
    QPainter painter(gutter_);
    painter.setFont(font());
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const double top = blockBoundingGeometry(block).translated(contentOffset()).top();
        if (top > gutter_->height()) {
            break;
        }
        const int line = block.blockNumber() + 1;
        painter.setPen(line == problemLine_ ? theme().bad : theme().muted);
        painter.drawText(QRectF(0, top, gutter_->width() - 8, fontMetrics().height()), Qt::AlignRight,
                         line == problemLine_ ? "✕" : QString::number(line));
    }
}

void PlanText::markLines()
{
    QList<QTextEdit::ExtraSelection> marks;
    for (const auto& [block, colour] : {std::pair(textCursor().block(), theme().side),
                                        {document()->findBlockByNumber(problemLine_ - 1), theme().badWash}}) {
        if (block.isValid()) {
            QTextEdit::ExtraSelection& mark = marks.emplaceBack();
            mark.cursor = QTextCursor(block);
            mark.format.setBackground(colour);
            mark.format.setProperty(QTextFormat::FullWidthSelection, true);
        }
    }
    setExtraSelections(marks);
}

} // namespace fg

#include "app/window/parts/labels.h"

#include "app/window/parts/text.h"

#include <QEvent>
#include <QPainter>

namespace fg {
namespace {

constexpr int narrowest = 24;

void dress(QLabel& label, const char* role, Tone tone, const QString& text)
{
    label.setTextFormat(Qt::PlainText);
    label.setIndent(0);
    label.setText(text);
    setRole(label, role);
    setTone(label, tone);
}

} // namespace

Line::Line(const char* role, Tone tone, const QString& text)
{
    dress(*this, role, tone, text);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

QString Line::shownText() const
{
    return fontMetrics().elidedText(text().replace('\n', ' '), mode_, contentsRect().width());
}

QSize Line::sizeHint() const
{
    ensurePolished();
    // The advance is rounded, and eliding is not.
    return QSize(fontMetrics().horizontalAdvance(text()) + 1, fontMetrics().height()).grownBy(contentsMargins());
}

QSize Line::minimumSizeHint() const
{
    return sizeHint().boundedTo({narrowest, QWIDGETSIZE_MAX});
}

bool Line::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        setToolTip(shownText() == text() ? QString() : literalToolTip(text()));
    }
    return QLabel::event(event);
}

void Line::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    drawFrame(&painter);
    painter.setPen(palette().color(QPalette::WindowText));
    painter.drawText(contentsRect(), static_cast<int>(alignment()) | Qt::TextSingleLine, shownText());
}

Paragraph::Paragraph(const char* role, Tone tone, const QString& text)
{
    dress(*this, role, tone, text);
    setWordWrap(true);
    setAlignment(Qt::AlignLeft | Qt::AlignTop);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
}

QSize Paragraph::minimumSizeHint() const
{
    return QLabel::minimumSizeHint().boundedTo({narrowest, QWIDGETSIZE_MAX});
}

void showText(QLabel& label, const QString& text)
{
    label.setText(text);
    label.setHidden(text.isEmpty());
}

} // namespace fg

#include "app/window/parts/banner.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"

#include <QAccessible>
#include <QClipboard>
#include <QGuiApplication>

namespace fg {
namespace {

/// Hundreds of nodes can fail at once, and the page must stay in sight.
QString firstLinesOf(const QString& message)
{
    constexpr int mostLines = 6;
    constexpr int mostLetters = 900;
    const QString shown = message.section('\n', 0, mostLines - 1).left(mostLetters);
    return shown.size() < message.trimmed().size() ? shown + "\n… Copy has the whole message." : shown;
}

} // namespace

Banner::Banner() : label_(new Paragraph("text", Tone::Plain))
{
    setRole(*this, "banner");
    setAccessibleName("Error");
    QPushButton* copy = makeButton("link", "Copy");
    QPushButton* dismiss = makeButton("link", "Dismiss");
    label_->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);

    QHBoxLayout* row = makeRow(10, this);
    row->setContentsMargins(24, 10, 18, 10);
    row->addWidget(new Line("name", Tone::Bad, "✕"));
    row->addWidget(label_, 1);
    row->addWidget(copy);
    row->addWidget(dismiss);
    hide();

    connect(copy, &QPushButton::clicked, this, [this] { QGuiApplication::clipboard()->setText(message_); });
    connect(dismiss, &QPushButton::clicked, this, &Banner::hide);
}

void Banner::report(const QString& message)
{
    message_ = message;
    label_->setText(firstLinesOf(message));
    setAccessibleDescription(message);
    show();
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

} // namespace fg

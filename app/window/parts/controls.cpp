#include "app/window/parts/controls.h"

#include "app/window/parts/look.h"
#include "app/window/parts/text.h"

#include <QApplication>
#include <QScrollBar>

#include <memory>

namespace fg {
namespace {

template <class Layout>
Layout* makeLayout(int spacing, QWidget* owner)
{
    auto* layout = new Layout(owner);
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    return layout;
}

} // namespace

QPushButton* makeButton(const char* role, const QString& text)
{
    auto* button = new QPushButton(literalButtonText(text));
    setRole(*button, role);
    button->setAutoDefault(true);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QFrame* makeFrame(const char* role)
{
    auto* frame = new QFrame;
    setRole(*frame, role);
    return frame;
}

QScrollArea* makeScrolling(QWidget* content)
{
    auto* area = new QScrollArea;
    setRole(*area, "scroll");
    setRole(*area->verticalScrollBar(), "bar");
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setWidgetResizable(true);
    area->setWidget(content);
    area->viewport()->setAutoFillBackground(false);
    content->setAutoFillBackground(false);
    // A scroll area follows the focus by itself only while that moves inside it.
    QObject::connect(qApp, &QApplication::focusChanged, area, [area](QWidget* /*from*/, QWidget* to) {
        if (area->isAncestorOf(to)) {
            area->ensureWidgetVisible(to, 0, 0);
        }
    });
    return area;
}

QVBoxLayout* makeColumn(int spacing, QWidget* owner)
{
    return makeLayout<QVBoxLayout>(spacing, owner);
}

QHBoxLayout* makeRow(int spacing, QWidget* owner)
{
    return makeLayout<QHBoxLayout>(spacing, owner);
}

void clearLayout(QLayout& layout)
{
    while (const std::unique_ptr<QLayoutItem> item{layout.takeAt(0)}) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
    }
}

} // namespace fg

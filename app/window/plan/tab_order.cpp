#include "app/window/plan/tab_order.h"

#include <QLayout>
#include <QScrollArea>

namespace fg {
namespace {

void chain(QWidget& widget, QWidget*& last);

void chain(const QLayout& layout, QWidget*& last)
{
    for (int index = 0; index < layout.count(); ++index) {
        QLayoutItem* item = layout.itemAt(index);
        if (item->widget() != nullptr) {
            chain(*item->widget(), last);
        } else if (item->layout() != nullptr) {
            chain(*item->layout(), last);
        }
    }
}

void chain(QWidget& widget, QWidget*& last)
{
    if (!widget.isVisible()) {
        return;
    }
    const bool isStop = (widget.focusPolicy() & Qt::TabFocus) != 0;
    if (isStop) {
        if (last != nullptr) {
            QWidget::setTabOrder(last, &widget);
        }
        last = &widget;
    }
    if (const auto* area = qobject_cast<QScrollArea*>(&widget)) {
        chain(*area->widget(), last);
    } else if (!isStop && widget.layout() != nullptr) {
        chain(*widget.layout(), last);
    }
}

} // namespace

void orderTabsByLayout(QWidget& root)
{
    QWidget* last = nullptr;
    chain(*root.layout(), last);
}

} // namespace fg

#include "app/window/parts/sight.h"

#include <QCoreApplication>
#include <QScrollArea>

namespace fg {

void bringIntoSight(QWidget& widget)
{
    constexpr int margin = 8;
    for (QWidget* around = &widget; around != nullptr; around = around->parentWidget()) {
        QCoreApplication::sendPostedEvents(around, QEvent::LayoutRequest);
        if (auto* area = qobject_cast<QScrollArea*>(around); area != nullptr && around != &widget) {
            const int top = widget.mapTo(area->widget(), QPoint()).y();
            area->ensureVisible(0, top + widget.height(), 0, margin);
            area->ensureVisible(0, top, 0, margin);
        }
    }
}

} // namespace fg

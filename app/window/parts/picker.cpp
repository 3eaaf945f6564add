#include "app/window/parts/picker.h"

#include "app/window/parts/look.h"
#include "app/window/parts/text.h"
#include "plots/theme.h"

#include <QAbstractItemView>
#include <QStylePainter>
#include <QStyledItemDelegate>

namespace fg {
namespace {

constexpr int left = 12;
/// In line with the text of fields.
constexpr int leftOfField = 11;
constexpr int right = 28;

} // namespace

Picker::Picker(const QString& name, int widest, const char* role) : widest_(widest)
{
    setRole(*this, role);
    setAccessibleName(name);
    setFocusPolicy(Qt::TabFocus);
    // The default delegate ignores the style sheet.
    setItemDelegate(new QStyledItemDelegate(this));
}

void Picker::setItems(const std::vector<PickerItem>& items, const QVariant& current)
{
    if (items != items_) {
        items_ = items;
        clear();
        for (const PickerItem& item : items) {
            addItem(item.text, item.value);
            setItemData(count() - 1, literalToolTip(item.text), Qt::ToolTipRole);
        }
        view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + (2 * right), scaled(600)));
        updateGeometry();
    }
    setCurrentIndex(std::max(findData(current), 0));
}

QSize Picker::sizeHint() const
{
    ensurePolished();
    int longest = 0;
    for (const PickerItem& item : items_) {
        longest = std::max(longest, fontMetrics().horizontalAdvance(item.text));
    }
    return {std::min(longest + 2 + scaled(left + right), scaled(widest_)), QComboBox::sizeHint().height()};
}

QSize Picker::minimumSizeHint() const
{
    return sizeHint().boundedTo({scaled(80), QWIDGETSIZE_MAX});
}

void Picker::paintEvent(QPaintEvent* /*event*/)
{
    QStylePainter painter(this);
    QStyleOptionComboBox option;
    initStyleOption(&option);
    painter.drawComplexControl(QStyle::CC_ComboBox, option);

    const QRect room =
        rect().adjusted(scaled(property("role") == "fieldPicker" ? leftOfField : left), 0, -scaled(right), 0);
    painter.setPen(isEnabled() ? theme().text : theme().muted);
    painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                     fontMetrics().elidedText(currentText(), Qt::ElideMiddle, room.width()));

    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(width() - scaled(16), height() / 2.0);
    painter.scale(textScale(), textScale());
    painter.setPen(QPen(theme().muted, 1.6));
    painter.drawPolyline(QPolygonF({{-4, -2}, {0, 2}, {4, -2}}));
}

} // namespace fg

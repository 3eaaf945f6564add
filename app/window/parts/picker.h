#pragma once

#include <QComboBox>

namespace fg {

struct PickerItem {
    QString text;
    QVariant value;

    bool operator==(const PickerItem&) const = default;
};

/// A list to pick from. A styled combo box has no arrow without an image file, and cuts long text without a sign.
class Picker : public QComboBox {
public:
    /// It is as wide as its longest item, up to `widest` pixels, and gives way when room is short.
    Picker(const QString& name, int widest, const char* role = "picker");

    /// Shows the item with this value, or else the first. The same items again leave an open list open.
    void setItems(const std::vector<PickerItem>& items, const QVariant& current);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int widest_;
    std::vector<PickerItem> items_;
};

} // namespace fg

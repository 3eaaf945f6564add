#pragma once

#include <QImage>

#include <string_view>

namespace fg::layout {

/// The user's logo. It came with an evaluation, perhaps someone else's, so it may name no file and has a largest size.
class Logo {
public:
    /// From "data:image/png;base64,...". Throws BadInput.
    explicit Logo(std::string_view uri);

    /// Only its proportions matter.
    [[nodiscard]] QSizeF size() const { return size_; }
    void paint(QPainter& painter, const QRectF& target) const;

private:
    /// One of these two is empty.
    QImage image_;
    QByteArray svg_;
    QSizeF size_;
};

} // namespace fg::layout

#pragma once

#include "app/report/drawings.h"

#include <memory>

namespace fg {

/// A document, set in pages. It looks the same whatever the screen, the theme and the locale, and keeps what it needs
/// of its arguments. Copies are cheap, and any thread may make or paint one.
class Pages {
public:
    /// Throws BadInput for a logo that cannot be printed.
    Pages(const doc::Document& document, const DrawnPictures& pictures);

    [[nodiscard]] int count() const;
    /// In points.
    [[nodiscard]] QSizeF size() const;
    /// Pages count from 0. A unit of the painter is a point, and the white of the paper is the caller's to paint.
    void paint(QPainter& painter, int page) const;
    /// Where the section of that name starts, or -1.
    [[nodiscard]] int pageOf(std::string_view section) const;

private:
    struct Content;
    std::shared_ptr<const Content> content_;
};

} // namespace fg

#pragma once

#include "core/record/document.h"

#include <QByteArray>
#include <QRectF>
#include <QString>

#include <map>
#include <memory>

class QPainter;

namespace fg {

struct Sketch;

/// A picture as vectors, in print's colours. Unlike a plot, it can be painted on any thread.
struct DrawnPicture {
    /// What to say when the mouse is over a part of it.
    struct Spot {
        QRectF area;
        /// Plain lines: the place, and then on each a name, a tab and a value.
        QString text;
    };

    /// In CSS pixels, 96 to the inch, for a page with about 170 mm of text. It has its legend, but no title or caption.
    QSizeF size;
    /// One <svg> element, with real text, whose view box is `size`.
    QByteArray svg;
    std::vector<Spot> spots;
    std::shared_ptr<const Sketch> sketch;

    void paint(QPainter& painter, const QRectF& target) const;
};

/// By the address of the picture, so the document must stay where it is.
using DrawnPictures = std::map<const doc::Picture*, DrawnPicture>;

std::vector<const doc::Picture*> picturesIn(const doc::Document& document);
/// On the window's thread only, as plots are widgets. It takes some milliseconds.
DrawnPicture draw(const doc::Picture& picture);

} // namespace fg

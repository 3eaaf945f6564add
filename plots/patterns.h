#pragma once

#include <QColor>
#include <QRectF>

class QPainter;

// Fills for the parts of a whole. They differ in grey too, and none has a candidate's colour.
namespace fg {

/// In lines, as Qt's own patterns become pixels in a file.
void paintPattern(QPainter& painter, const QRectF& box, std::size_t part);
/// Words on that fill, if they fit.
void paintOnPattern(QPainter& painter, const QRectF& box, std::size_t part, const QString& words);

} // namespace fg

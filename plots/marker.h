#pragma once

#include <QColor>
#include <QPainterPath>

namespace fg {

// A candidate keeps one colour and one shape everywhere, so that colour is never the only signal.

/// One of Okabe and Ito's eight.
QColor candidateColour(std::size_t candidate);

/// Centred on the origin, and about `size` across.
QPainterPath candidateShape(std::size_t candidate, double size);

void paintMarker(QPainter& painter, QPointF centre, std::size_t candidate, double size);

} // namespace fg

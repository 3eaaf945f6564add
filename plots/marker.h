#pragma once

#include <QColor>
#include <QPainterPath>

namespace fg {

// A candidate keeps one colour and one shape everywhere, so that colour is never the only signal.

/// One of Okabe and Ito's eight.
QColor candidateColour(std::size_t candidate);

/// Centred on the origin, and about `size` across.
QPainterPath candidateShape(std::size_t candidate, double size);

/// For a pen on paper, in its widths. The first candidate's line is solid.
QList<qreal> candidateDashes(std::size_t candidate);

/// Stands in for a candidate's place where a line is no candidate's. Its colour is none of theirs, and its marker is
/// hollow.
std::size_t otherLook(std::size_t place);

void paintMarker(QPainter& painter, QPointF centre, std::size_t candidate, double size);

} // namespace fg

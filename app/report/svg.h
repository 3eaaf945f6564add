#pragma once

#include "app/report/sketch.h"

namespace fg {

/// Safe between tags and within either kind of quotes, in HTML and in XML, which has no room for control characters.
QByteArray escaped(const QString& text);

/// One <svg> element. It has no ids, so that a page may hold any number.
QByteArray svgOf(const Sketch& sketch, const QRectF& viewBox);

} // namespace fg

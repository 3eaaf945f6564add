#pragma once

#include "app/report/layout/box.h"

// One line of text, measured and painted alike on every device.
namespace fg::layout {

/// With line feeds and spaces as its only white space, and no control characters.
QString plainText(std::string_view text);

double widthOf(const QString& text, const Style& style);
/// How far beneath the top of a line its letters stand.
double baselineOf(const Style& style);
void paintLine(QPainter& painter, const QRectF& area, const Mark::Line& line);

} // namespace fg::layout

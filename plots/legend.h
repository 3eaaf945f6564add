#pragma once

#include "core/record/series.h"

#include <QPoint>

#include <span>

class QPainter;

namespace fg {

// The candidates' names under an exported figure, in as many lines as they need.

int legendHeight(std::span<const Series> series, int width);
void paintLegend(QPainter& painter, std::span<const Series> series, QPoint topLeft, int width, bool withMarkers);

} // namespace fg

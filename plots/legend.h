#pragma once

#include "core/record/series.h"

#include <QPoint>

#include <span>

class QPainter;

namespace fg {

// The candidates' names under an exported figure, in as many lines as they need.

/// What stands before each name.
enum class LegendSign : std::uint8_t { None, Marker, MarkerOnLine };

int legendHeight(std::span<const Series> series, int width, LegendSign sign);
void paintLegend(QPainter& painter, std::span<const Series> series, QPoint topLeft, int width, LegendSign sign);

} // namespace fg

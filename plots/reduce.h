#pragma once

#include "core/record/series.h"

#include <span>

namespace fg {

/// What is worth drawing of `points` when `from` to `to` is `columns` pixels wide: each column's peak and trough in
/// their own order, and a gap wherever the column held one.
std::vector<Point> reduceToColumns(std::span<const Point> points, double from, double to, int columns);

/// Bands that are each at least a column wide, with those joined that would then touch.
std::vector<Band> reduceToColumns(std::span<const Band> bands, double from, double to, int columns);

/// The points that carry the candidate's marker: one in every `spacing` from `first` on, and each that has no
/// neighbour, since a line cannot show it.
std::vector<Point> markedPoints(std::span<const Point> points, double first, double spacing);

} // namespace fg

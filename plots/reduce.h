#pragma once

#include "core/record/series.h"

#include <span>

namespace fg {

/// The points from `from` to `to`, and the one on either side that a line would lead to.
std::span<const Point> pointsAround(std::span<const Point> points, double from, double to);

/// What is worth drawing of `points` when `from` to `to` is `columns` pixels wide: each column's peak and trough in
/// their own order, and a gap wherever the column held one.
std::vector<Point> reduceToColumns(std::span<const Point> points, double from, double to, int columns);

/// The bands in sight, cut to it, each at least a column wide, with those joined that would then touch.
std::vector<Band> reduceToColumns(std::span<const Band> bands, double from, double to, int columns);

/// The points that carry the candidate's marker: one in every `spacing` from `first` on, and each that has no
/// neighbour, since a line cannot show it.
std::vector<Point> markedPoints(std::span<const Point> points, double first, double spacing);

} // namespace fg

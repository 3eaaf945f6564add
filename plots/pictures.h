#pragma once

#include "core/record/document.h"
#include "plots/chart.h"

namespace fg {

/// A live figure with the picture's title and a copy of its data. The caption is left to the caller.
Chart* makeChart(const doc::Picture& picture, QWidget* parent);

} // namespace fg

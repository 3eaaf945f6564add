#pragma once

#include "core/decision/cost.h"
#include "core/record/document.h"

namespace fg {

/// A line or a result, with its formula.
doc::Cell costCell(const CostComparison& cost, std::size_t place, const CostFigure& figure);

doc::Table breakdownTable(const Grounds& grounds, const CostComparison& cost);
doc::Table stallTable(const Grounds& grounds, const CostComparison& cost);
doc::Table sharedInputsTable(const Grounds& grounds, const CostComparison& cost);
doc::Table quotesTable(const Grounds& grounds, const CostComparison& cost);

/// These need a ranking.
doc::Table sharedFlipsTable(const CostComparison& cost);
doc::Table ownFlipsTable(const Grounds& grounds, const CostComparison& cost);

} // namespace fg

#pragma once

#include "core/decision/growth.h"
#include "core/record/document.h"

namespace fg {

/// "Now", "Year 3".
std::string yearLabel(int year);

doc::Table convergedTable(const Growth& growth);
doc::Table disaggregatedTable(const Growth& growth);
/// What is needed in each year and, where prices are entered, what each way has cost by then.
doc::Table needsTable(const Growth& growth);
doc::Table growthInputsTable(const Grounds& grounds, const Growth& growth);

} // namespace fg

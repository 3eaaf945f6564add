#pragma once

#include "core/query/evidence.h"
#include "core/query/snapshot.h"

// What Evidence shows of an imported run, in place of what it shows of a measured one.
namespace fg {

/// Where it came from, and what it matches.
std::vector<RunDetail::Statement> statementsOnImport(const Result& result, const Snapshot& snapshot);
Cells settingsOfImport(const Run& run);
/// A row for each operation of the whole run, and of each job or host.
CaptionedCells figuresOfImport(const Result& result);
/// The tool, the files, and what else the source says.
CaptionedCells detailsOfImport(const Run& run);

} // namespace fg

#pragma once

#include "core/analysis/verdict.h"
#include "core/record/document.h"
#include "core/record/run.h"

#include <span>

// Small phrases that several topics and sections share.
namespace fg {

/// "A", "A and B", "A, B and C"; beyond `most`, "A, B and 3 more".
std::string listed(std::span<const std::string> names, std::size_t most = 6);
/// "slice, 4 nodes", "1 node".
std::string scaleText(const std::string& scale, std::size_t nodes);
/// "2026-03-02 to 2026-03-20", or one date. Empty without runs.
std::string datesOf(std::span<const Run* const> runs);
/// With a full stop, unless it has an ending of its own.
std::string sentence(std::string_view text);
/// Unless it is there already.
void addOnce(std::vector<std::string>& texts, const std::string& text);

/// Side by side in pairs. One that is left over takes the whole width.
void addInPairs(doc::Blocks& blocks, std::vector<std::optional<doc::Picture>> pictures);

/// "2.03× (1.99–2.06), better".
doc::Cell verdictCell(const std::string& comparison, Verdict verdict);
/// Takes out the columns in which no cell has text.
void dropEmptyColumns(doc::Table& table);
/// Explains the marks * and ≥ in the caption, where a cell has one.
void explainMarks(doc::Table& table);

} // namespace fg

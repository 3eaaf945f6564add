#pragma once

#include "core/plan/section.h"
#include "core/terms/term.h"

namespace fg {

/// With the names of all tables of terms after them.
std::vector<std::string_view> withTermTables(std::span<const std::string_view> keys);

/// In the order of termTables(), and then of the file. Names are checked unless `names` is null; the features of the
/// file itself are added to them. Pictures are read from beside `file`, unless that is empty.
Terms readTerms(const Section& top, const std::filesystem::path& file, const TermNames* names);

} // namespace fg

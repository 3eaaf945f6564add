#pragma once

#include "core/query/search_views.h"

namespace fg {

/// Each candidate's answer, and then a row for each count that it tried.
std::string searchTable(const SearchView& view, std::string_view indent);

} // namespace fg

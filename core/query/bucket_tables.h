#pragma once

#include "core/analysis/standing.h"
#include "core/query/views.h"

namespace fg {

inline constexpr std::string_view bucketRequestsTitle = "Requests to buckets";
/// The first heading of a table whose rows are endpoints, and not candidates.
inline constexpr std::string_view endpointHeading = "Endpoint";

/// The first byte and the requests of the candidates that are buckets, and a table for each that has several
/// endpoints. All repeats are pooled.
std::vector<CompareView::Table> bucketTables(std::span<const Standing> standings);

} // namespace fg

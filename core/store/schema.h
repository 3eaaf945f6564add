#pragma once

#include "core/store/sqlite.h"

#include <array>

namespace fg {

/// Rows of all nodes together have this in place of a node's index.
inline constexpr std::int64_t pooledNode = -1;
/// Beside single ticks, the measured ticks are kept merged in aligned spans of these sizes.
inline constexpr std::array<std::int64_t, 2> rollUpSpans{16, 256};
/// A long or a slim run has one row of this span for all of a line's measured ticks. A slim one has another for the
/// pool's warm-up.
inline constexpr std::int64_t wholeSpan = -1;

/// Throws BadInput unless this version can read the file.
void requireReadable(Database& database);
/// Gives an empty file the schema, and migrates an older one. Throws BadInput for anything else, leaving it unchanged.
void bringUpToDate(Database& database);

} // namespace fg

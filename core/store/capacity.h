#pragma once

#include "core/store/sqlite.h"

namespace fg {

// Some work grows with the square of the runs, candidates, bookmarks or terms, so a file may have only so many.

/// For a file as it was found. Throws BadInput.
void requireWithinCapacity(Database& database);
/// Before a commit, so that we never write what we would not read. Throws BadInput.
void requireRoomToCommit(Database& database);

} // namespace fg

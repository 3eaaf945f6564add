#pragma once

#include "app/window/parts/notes.h"
#include "core/query/views.h"

namespace fg {

/// What to bear in mind about a view: how it is matched, every caveat in full, and what the cache state proves.
std::vector<Note> notesOf(const CompareView& view);

} // namespace fg

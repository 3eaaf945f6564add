#pragma once

#include "core/record/remarks.h"
#include "core/store/sqlite.h"

namespace fg {

/// Replaces the one with its uuid.
void insertNote(Database& database, const RunNote& note);
/// By run, then time.
std::vector<RunNote> selectNotes(Database& database);

/// Takes the place of the one with its uuid, or else the last.
void insertBookmark(Database& database, const Bookmark& bookmark);
std::vector<Bookmark> selectBookmarks(Database& database);

void storeExclusion(Database& database, RunId run, const std::optional<std::string>& reason);
std::map<RunId, std::string> selectExclusions(Database& database);

} // namespace fg

#pragma once

#include "core/record/remarks.h"

#include <filesystem>

// Writes what lies beside the runs, whether or not a run is being written. None of these creates a file. For a
// read-only, vanished or damaged one they throw BadInput or Error, and leave it unchanged. They wait for the disk, and
// for a writer's next commit, so call them neither on the window's thread nor on that writer's.
namespace fg {

/// An empty `uuid` or `writtenAt` is filled in.
void addNote(const std::filesystem::path& evaluation, RunNote note);
void removeNote(const std::filesystem::path& evaluation, const std::string& uuid);

/// Replaces the one with its uuid, or else appends it. An empty `uuid` is filled in.
void saveBookmark(const std::filesystem::path& evaluation, Bookmark bookmark);
void removeBookmark(const std::filesystem::path& evaluation, const std::string& uuid);
/// `place` counts from 0, and is where the bookmark ends up; past the end, it comes last.
void moveBookmark(const std::filesystem::path& evaluation, const std::string& uuid, std::size_t place);

/// Leaves a run out of comparisons, or without a reason lets it count again.
void setExclusion(const std::filesystem::path& evaluation, RunId run, const std::optional<std::string>& reason);

} // namespace fg

#include "core/store/margin_rows.h"

#include <algorithm>

namespace fg {

void insertNote(Database& database, const RunNote& note)
{
    database.run("INSERT OR REPLACE INTO note VALUES (?, ?, ?, ?, ?)", note.uuid, note.run, note.at, note.text,
                 note.writtenAt);
}

std::vector<RunNote> selectNotes(Database& database)
{
    std::vector<RunNote> notes;
    Query row = database.query("SELECT uuid, run, at_ns, text, written_at FROM note ORDER BY run, at_ns, rowid");
    while (row.next()) {
        notes.push_back({.uuid = row.text(0),
                         .run = row.number(1),
                         .at = std::clamp<RunTime>(RunTime(row.number(2)), -24h * 365, 24h * 365),
                         .text = row.text(3),
                         .writtenAt = row.text(4)});
    }
    return notes;
}

void insertBookmark(Database& database, const Bookmark& bookmark)
{
    database.run("INSERT INTO bookmark VALUES (?1, (SELECT coalesce(max(place) + 1, 0) FROM bookmark), ?2) "
                 "ON CONFLICT (uuid) DO UPDATE SET note = ?2",
                 bookmark.uuid, bookmark.note);
    database.run("DELETE FROM bookmark_view WHERE bookmark = ?", bookmark.uuid);
    for (const auto& [name, value] : bookmark.view) {
        database.run("INSERT INTO bookmark_view VALUES (?, ?, ?)", bookmark.uuid, name, value);
    }
}

std::vector<Bookmark> selectBookmarks(Database& database)
{
    std::vector<Bookmark> bookmarks;
    Query row = database.query("SELECT uuid, note FROM bookmark ORDER BY place, uuid");
    while (row.next()) {
        Bookmark& bookmark = bookmarks.emplace_back(Bookmark{row.text(0), row.text(1)});
        Query part = database.query("SELECT name, value FROM bookmark_view WHERE bookmark = ?", row.bytes(0));
        while (part.next()) {
            bookmark.view.emplace(part.bytes(0), part.bytes(1));
        }
    }
    return bookmarks;
}

void storeExclusion(Database& database, RunId run, const std::optional<std::string>& reason)
{
    if (reason) {
        database.run("INSERT OR REPLACE INTO exclusion VALUES (?, ?)", run, *reason);
    } else {
        database.run("DELETE FROM exclusion WHERE run = ?", run);
    }
}

std::map<RunId, std::string> selectExclusions(Database& database)
{
    std::map<RunId, std::string> reasons;
    Query row = database.query("SELECT run, reason FROM exclusion");
    while (row.next()) {
        reasons[row.number(0)] = row.text(1);
    }
    return reasons;
}

} // namespace fg

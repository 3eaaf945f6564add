#include "core/store/margin.h"

#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/record/utc.h"
#include "core/store/amendment.h"
#include "core/store/margin_rows.h"
#include "core/store/run_rows.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// Readers shorten what is longer.
constexpr std::size_t longestText = 16'000;

void requireShort(std::string_view text, std::string_view what)
{
    if (text.size() > longestText) {
        throw BadInput(fmt::format("cannot keep the {}: it has {} bytes, and the limit is {}. Shorten it.", what,
                                   text.size(), longestText));
    }
}

void requireRun(Database& database, RunId run)
{
    if (database.number("SELECT count(*) FROM run WHERE id = ?", run) == 0) {
        throw BadInput(fmt::format("cannot find run {} in {}. `feedgauge results` lists the runs and their numbers.",
                                   run, database.file().string()));
    }
}

} // namespace

void addNote(const std::filesystem::path& evaluation, RunNote note)
{
    if (trim(note.text).empty()) {
        throw BadInput("cannot keep an empty note. Write down what happened.");
    }
    requireShort(note.text, "note");
    if (note.uuid.empty()) {
        note.uuid = randomUuid();
    }
    if (note.writtenAt.empty()) {
        note.writtenAt = utcText(std::time(nullptr));
    }
    Amendment amendment(evaluation);
    requireRun(amendment.database(), note.run);
    insertNote(amendment.database(), note);
    amendment.commit();
}

void removeNote(const std::filesystem::path& evaluation, const std::string& uuid)
{
    Amendment amendment(evaluation);
    amendment.database().run("DELETE FROM note WHERE uuid = ?", uuid);
    amendment.commit();
}

void saveBookmark(const std::filesystem::path& evaluation, Bookmark bookmark)
{
    requireShort(bookmark.note, "bookmark's note");
    if (bookmark.uuid.empty()) {
        bookmark.uuid = randomUuid();
    }
    Amendment amendment(evaluation);
    insertBookmark(amendment.database(), bookmark);
    amendment.commit();
}

void removeBookmark(const std::filesystem::path& evaluation, const std::string& uuid)
{
    Amendment amendment(evaluation);
    amendment.database().run("DELETE FROM bookmark_view WHERE bookmark = ?", uuid);
    amendment.database().run("DELETE FROM bookmark WHERE uuid = ?", uuid);
    amendment.commit();
}

void moveBookmark(const std::filesystem::path& evaluation, const std::string& uuid, std::size_t place)
{
    Amendment amendment(evaluation);
    std::vector<Bookmark> agenda = selectBookmarks(amendment.database());
    if (std::erase_if(agenda, [&](const Bookmark& each) { return each.uuid == uuid; }) == 0) {
        throw BadInput(fmt::format("cannot move the bookmark: it is no longer in {}. Open the evaluation again.",
                                   evaluation.string()));
    }
    agenda.insert(agenda.begin() + static_cast<std::ptrdiff_t>(std::min(place, agenda.size())), Bookmark{uuid});
    for (std::size_t index = 0; index < agenda.size(); ++index) {
        amendment.database().run("UPDATE bookmark SET place = ? WHERE uuid = ?", index, agenda[index].uuid);
    }
    amendment.commit();
}

void setExclusion(const std::filesystem::path& evaluation, RunId run, const std::optional<std::string>& reason)
{
    if (reason && trim(*reason).empty()) {
        throw BadInput("cannot exclude a run without a reason. Say why, as a reviewer will ask.");
    }
    requireShort(reason.value_or(""), "reason");
    Amendment amendment(evaluation);
    requireRun(amendment.database(), run);
    // Refuses a run that cannot even be listed, which no exclusion would mend.
    selectRuns(amendment.database(), {}, run);
    storeExclusion(amendment.database(), run, reason);
    amendment.commit();
}

} // namespace fg

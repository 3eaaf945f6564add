#include "app/window/replay/bookmark_agenda.h"

#include "app/window/parts/text.h"
#include "core/store/margin.h"

#include <algorithm>

namespace fg {

BookmarkAgenda::BookmarkAgenda(Documents& documents) : documents_(&documents)
{
    connect(documents_, &Documents::changed, this, &BookmarkAgenda::changed);
    connect(documents_, &Documents::replaced, this, [this] { lastUuid_.clear(); });
    connect(&writer_, &Background::failed, this, [this](const QString& message) {
        edits_.clear();
        emit failed(message);
    });
}

std::optional<std::size_t> BookmarkAgenda::lastReached() const
{
    const auto found = std::ranges::find(bookmarks(), lastUuid_, &Bookmark::uuid);
    return found == bookmarks().end() ? std::nullopt : std::optional<std::size_t>(found - bookmarks().begin());
}

std::optional<std::size_t> BookmarkAgenda::current() const
{
    return left_ ? std::nullopt : lastReached();
}

void BookmarkAgenda::goTo(std::size_t place)
{
    if (place < bookmarks().size()) {
        lastUuid_ = bookmarks()[place].uuid;
        left_ = false;
        emit changed();
        emit reached(viewpointOf(bookmarks()[place].view));
    }
}

void BookmarkAgenda::walk(int steps)
{
    if (!bookmarks().empty()) {
        const std::optional<std::size_t> last = lastReached();
        const std::ptrdiff_t next = last ? static_cast<std::ptrdiff_t>(*last) + steps : 0;
        goTo(std::clamp<std::ptrdiff_t>(next, 0, std::ssize(bookmarks()) - 1));
    }
}

void BookmarkAgenda::leave()
{
    if (!std::exchange(left_, true)) {
        emit changed();
    }
}

void BookmarkAgenda::add(const Viewpoint& viewpoint, const QString& note)
{
    save({.note = note.toStdString(), .view = storedForm(viewpoint)});
}

void BookmarkAgenda::rewrite(std::size_t place, const QString& note)
{
    Bookmark bookmark = bookmarks().at(place);
    bookmark.note = note.toStdString();
    save(std::move(bookmark));
}

void BookmarkAgenda::save(Bookmark bookmark)
{
    unsavedNote_ = qtText(bookmark.note);
    write([bookmark = std::move(bookmark)](const std::filesystem::path& file) { saveBookmark(file, bookmark); });
}

void BookmarkAgenda::move(std::size_t place, std::size_t to)
{
    write([uuid = bookmarks().at(place).uuid, to](const std::filesystem::path& file) { moveBookmark(file, uuid, to); });
}

void BookmarkAgenda::remove(std::size_t place)
{
    write([uuid = bookmarks().at(place).uuid](const std::filesystem::path& file) { removeBookmark(file, uuid); });
}

void BookmarkAgenda::write(Edit edit)
{
    edits_.emplace_back([edit = std::move(edit), file = documents_->evaluation()] { edit(file); });
    if (!writer_.busy()) {
        writeNext();
    }
}

void BookmarkAgenda::writeNext()
{
    if (edits_.empty()) {
        unsavedNote_.clear();
        documents_->refresh();
        return;
    }
    writer_.request(
        [edit = std::move(edits_.front())] {
            edit();
            return true;
        },
        [this](bool /*done*/) { writeNext(); });
    edits_.pop_front();
}

} // namespace fg

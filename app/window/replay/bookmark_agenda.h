#pragma once

#include "app/window/work/documents.h"
#include "core/query/viewpoint.h"

#include <deque>

namespace fg {

/// The evaluation's bookmarks, in order, and which of them the meeting has reached.
class BookmarkAgenda : public QObject {
    Q_OBJECT

public:
    explicit BookmarkAgenda(Documents& documents);

    [[nodiscard]] const std::vector<Bookmark>& bookmarks() const { return documents_->contents().bookmarks; }
    [[nodiscard]] std::optional<std::size_t> current() const;
    /// The note of the last bookmark that could not be saved, so that nobody has to type it twice.
    [[nodiscard]] const QString& unsavedNote() const { return unsavedNote_; }

    void goTo(std::size_t place);
    /// From the last one that was reached.
    void walk(int steps);
    /// The view is no longer the bookmark's.
    void leave();

    void add(const Viewpoint& viewpoint, const QString& note);
    void rewrite(std::size_t place, const QString& note);
    void move(std::size_t place, std::size_t to);
    void remove(std::size_t place);

signals:
    void changed();
    void reached(const fg::Viewpoint& viewpoint);
    void failed(const QString& message);

private:
    using Edit = std::function<void(const std::filesystem::path&)>;

    [[nodiscard]] std::optional<std::size_t> lastReached() const;
    void save(Bookmark bookmark);
    void write(Edit edit);
    void writeNext();

    Documents* documents_;
    std::string lastUuid_;
    bool left_ = true;
    QString unsavedNote_;
    /// Background would skip all but the newest.
    std::deque<std::function<void()>> edits_;
    Background writer_;
};

} // namespace fg

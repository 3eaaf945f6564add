#pragma once

#include "app/window/replay/bookmark_agenda.h"

#include <QDialog>

class QListWidget;

namespace fg {

/// Asks for a bookmark's note, and calls `then` with it unless the user cancels.
void askForBookmarkNote(QWidget& parent, const QString& note, const std::function<void(const QString&)>& then);

/// Its note, or without one what it shows.
QString titleOf(const Bookmark& bookmark, const Disguise& disguise);

/// Lists the bookmarks, to go to one, or to order, reword or remove them. It deletes itself when closed.
class AgendaDialog : public QDialog {
    Q_OBJECT

public:
    /// With a disguise, nothing can be reworded, as that would show the real words.
    AgendaDialog(QWidget* parent, BookmarkAgenda& agenda, const std::optional<Disguise>& disguise);

private:
    void addButton(QLayout& layout, const QString& text, const std::function<void(std::size_t)>& action);
    void showBookmarks();

    BookmarkAgenda* agenda_;
    Disguise disguise_;
    QListWidget* list_;
    QWidget* empty_;
    std::vector<QWidget*> buttons_;
};

} // namespace fg

#pragma once

#include "app/window/parts/text.h"

#include <QApplication>
#include <QDropEvent>
#include <QMimeData>
#include <QWindow>

namespace fg::test {

/// As a file manager does it: the events go to the window, and Qt finds the widget at the middle of `target`.
class Drag {
public:
    Drag(QWidget& target, const QList<QUrl>& urls, Qt::DropActions actions = Qt::CopyAction | Qt::MoveAction)
        : window_(target.window()->windowHandle()),
          at_(target.mapTo(target.window(), target.rect().center())),
          actions_(actions)
    {
        data_.setUrls(urls);
        send<QDragEnterEvent>();
        isWelcome_ = send<QDragMoveEvent>() != Qt::IgnoreAction;
    }

    [[nodiscard]] bool isWelcome() const { return isWelcome_; }
    /// What the file manager is told to do with the originals.
    Qt::DropAction release() { return send<QDropEvent>(); }
    void leave()
    {
        QDragLeaveEvent event;
        QApplication::sendEvent(window_, &event);
    }

private:
    template <class Event>
    Qt::DropAction send()
    {
        Event event(at_, actions_, &data_, Qt::LeftButton, Qt::ShiftModifier);
        QApplication::sendEvent(window_, &event);
        return event.isAccepted() ? event.dropAction() : Qt::IgnoreAction;
    }

    QWindow* window_;
    QPoint at_;
    Qt::DropActions actions_;
    QMimeData data_;
    bool isWelcome_ = false;
};

inline Qt::DropAction drop(QWidget& target, const std::vector<std::filesystem::path>& files)
{
    QList<QUrl> urls;
    for (const std::filesystem::path& file : files) {
        urls << QUrl::fromLocalFile(pathText(file));
    }
    Drag drag(target, urls);
    return drag.isWelcome() ? drag.release() : Qt::IgnoreAction;
}

} // namespace fg::test

#pragma once

#include <QKeySequence>
#include <QString>

#include <functional>
#include <vector>

class QPushButton;
class QWidget;

namespace fg {

struct FileMenuEntry {
    QString text;
    QKeySequence keys;
    std::function<void()> action;
    /// Its keys also work while the button is hidden, as it is in a meeting.
    bool whenHidden = false;
};

/// A button with these in its menu, which Alt+F opens. The keys work anywhere in `window`.
QPushButton* makeFileMenu(QWidget& window, const std::vector<FileMenuEntry>& entries);

} // namespace fg

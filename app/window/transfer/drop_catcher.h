#pragma once

#include "app/window/parts/file_dialogs.h"

#include <QFrame>

namespace fg {

/// Takes the files that are dropped anywhere on a window, even on a text field, which would paste their names. While
/// they are dragged over it, it says what a drop will do.
class DropCatcher : public QFrame {
public:
    DropCatcher(QWidget& window, FilesChosen dropped);

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    FilesChosen dropped_;
};

} // namespace fg

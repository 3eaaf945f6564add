#include "app/window/file_menu.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/look.h"

#include <QMenu>
#include <QShortcut>

namespace fg {

QPushButton* makeFileMenu(QWidget& window, const std::vector<FileMenuEntry>& entries)
{
    QPushButton* button = makeButton("smallButton", "File");
    button->setToolTip("Open, import and export (Alt+F)");
    auto* menu = new QMenu(button);
    setRole(*menu, "menu");
    for (const FileMenuEntry& entry : entries) {
        menu->addAction(entry.text + '\t' + entry.keys.toString(QKeySequence::NativeText), button, entry.action);
        if (!entry.keys.isEmpty()) {
            QObject::connect(new QShortcut(entry.keys, entry.whenHidden ? &window : button), &QShortcut::activated,
                             button, entry.action);
        }
    }
    button->setMenu(menu);
    QObject::connect(new QShortcut(Qt::ALT | Qt::Key_F, button), &QShortcut::activated, button, &QPushButton::showMenu);
    return button;
}

} // namespace fg

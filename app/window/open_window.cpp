#include "app/window/open_window.h"

#include "app/window/display_check.h"
#include "app/window/main_window.h"
#include "app/window/parts/look.h"
#include "app/window/quit_signals.h"

#include <QApplication>

namespace fg {

int openWindow(int& argc, char** argv, const std::optional<std::filesystem::path>& file)
{
    const QApplication application = [&] {
        const DisplayCheck check;
        return QApplication(argc, argv);
    }();
    QApplication::setApplicationName("feedgauge");
    adoptLook();

    MainWindow window;
    if (file) {
        window.take({std::filesystem::absolute(*file)});
    }
    const QuitSignals quitSignals([&window] { window.stopAndClose(); });
    window.show();
    QApplication::exec();
    return quitSignals.status();
}

} // namespace fg

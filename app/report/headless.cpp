#include "app/report/headless.h"

#include "app/report/formats.h"
#include "core/measure/error.h"

#include <QApplication>

#include <algorithm>
#include <array>

namespace fg {
namespace {

/// Each of these would have Qt reach for the desktop, or draw to suit its screen.
void forgetTheDesktop()
{
    for (const char* name :
         {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORMTHEME", "QT_QPA_GENERIC_PLUGINS", "QT_STYLE_OVERRIDE",
          "QT_IM_MODULE", "QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS", "QT_FONT_DPI"}) {
        qunsetenv(name);
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QApplication::setDesktopSettingsAware(false);
}

/// Qt remarks on runtime folders and colour profiles, which nobody can act on. Failures are thrown.
void sayOnlyWhatIsFatal(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message)
{
    if (type == QtFatalMsg) {
        std::ignore = std::fprintf(stderr, "cannot make the report: %s\n", qPrintable(message));
    }
}

} // namespace

void saveReportsHeadless(const doc::Document& document, std::span<const std::filesystem::path> files,
                         const std::stop_token& stop)
{
    forgetTheDesktop();
    qInstallMessageHandler(sayOnlyWhatIsFatal);
    std::string name = "feedgauge";
    std::array<char*, 2> arguments{name.data(), nullptr};
    int count = 1;
    const QApplication application(count, arguments.data());

    DrawnPictures pictures;
    if (std::ranges::any_of(files, [](const auto& file) { return formatOf(file).hasPictures; })) {
        for (const doc::Picture* picture : picturesIn(document)) {
            if (stop.stop_requested()) {
                throw Cancelled();
            }
            pictures.emplace(picture, draw(*picture));
        }
    }
    saveReports(document, pictures, files, stop);
}

} // namespace fg

#include "app/window/display_check.h"

#include "core/measure/text.h"

#include <QStringList>

#include <cstdio>
#include <cstdlib>

namespace fg {
namespace {

QStringList& complaints()
{
    static QStringList held;
    return held;
}

std::string cause()
{
    const bool named = !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
                       !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
    // The first is the cause, and the others follow from it.
    return named ? "Qt said " + quote(complaints().front().trimmed().toStdString()) : "there is no display";
}

void hear(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message)
{
    complaints() << message;
    if (type != QtFatalMsg) {
        return;
    }
    constexpr int badUsage = 2;
    std::ignore = std::fprintf(stderr,
                               "cannot open the window: %s. Check DISPLAY, or log in with `ssh -X`.\n"
                               "These need no display: `feedgauge compare FILE`, `feedgauge run PLAN` and "
                               "`feedgauge demo`.\n",
                               cause().c_str());
    std::_Exit(badUsage);
}

} // namespace

DisplayCheck::DisplayCheck() : usual_(qInstallMessageHandler(hear)) {}

DisplayCheck::~DisplayCheck()
{
    qInstallMessageHandler(usual_);
    for (const QString& message : std::exchange(complaints(), {})) {
        qt_message_output(QtWarningMsg, {}, message);
    }
}

} // namespace fg

#include "app/cli/command_line.h"
#include "app/report/formats.h"
#include "app/report/headless.h"
#include "app/window/open_window.h"

int main(int argc, char** argv)
{
    return fg::runCommandLine(argc, argv, [&](const auto& file) { return fg::openWindow(argc, argv, file); },
                              {fg::checkReportFile, fg::saveReportsHeadless});
}

#include "app/cli/command_line.h"
#include "app/window/open_window.h"

int main(int argc, char** argv)
{
    return fg::runCommandLine(argc, argv, [&](const auto& file) { return fg::openWindow(argc, argv, file); });
}

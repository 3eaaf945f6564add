#pragma once

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "tests/lab/files.h"
#include "tests/lab/process.h"

namespace fg::bench {

/// A real X server of 1366x768, and an empty home.
class Screen {
public:
    Screen()
    {
        if (!lab::eventually([&] { return server_.output().ends_with('\n'); })) {
            throw Error("Xvfb did not start: " + server_.errors());
        }
    }

    /// For a program that is to show itself there.
    [[nodiscard]] lab::ProcessOptions options()
    {
        return {.environment = {{"DISPLAY", ':' + std::string(trim(server_.output()))},
                                {"QT_QPA_PLATFORM", "xcb"},
                                {"XDG_CONFIG_HOME", home_.path()},
                                {"XDG_DATA_HOME", home_.path()}}};
    }

private:
    lab::TempDir home_;
    lab::Process server_{{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1366x768x24"},
                         {.endSignal = SIGTERM}};
};

} // namespace fg::bench

#pragma once

#include "app/cli/report_command.h"

#include <filesystem>
#include <functional>
#include <optional>

namespace fg {

using OpenWindow = std::function<int(const std::optional<std::filesystem::path>& file)>;

/// Does what the arguments ask, and returns the exit status.
int runCommandLine(int argc, const char* const* argv, const OpenWindow& openWindow, const Printer& printer);

} // namespace fg

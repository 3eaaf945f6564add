#pragma once

#include <filesystem>
#include <optional>

namespace fg {

/// Shows the window until the user closes it, and gives the exit status. A plan (.toml) opens on Run, ready to start;
/// any other file is taken for an evaluation and opens on Compare.
int openWindow(int& argc, char** argv, const std::optional<std::filesystem::path>& file);

} // namespace fg

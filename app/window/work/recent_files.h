#pragma once

#include <filesystem>
#include <vector>

namespace fg {

/// Newest first. They are not checked: one may lie on a mount that hangs.
std::vector<std::filesystem::path> recentFiles();
void rememberFile(const std::filesystem::path& file);

} // namespace fg

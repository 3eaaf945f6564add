#pragma once

#include <filesystem>
#include <string_view>

namespace fg {

/// The file that a link leads to, or the name itself if there is none yet.
std::filesystem::path behindLinks(const std::filesystem::path& file);

/// Puts the bytes in the file whole, or leaves it as it was. It keeps its owner and permissions, and a link to it stays
/// a link. Returns 0, or the errno of what failed.
[[nodiscard]] int writeWholeFile(const std::filesystem::path& file, std::string_view bytes);

} // namespace fg

#pragma once

#include <filesystem>
#include <string_view>

namespace fg {

/// Throws BadInput for a folder, a device, a file that is read-only, or one in a folder that is missing or read-only.
void requireReplaceable(const std::filesystem::path& file);

/// Whole, or not at all. The file keeps its permissions, and a link to it stays a link. Throws BadInput or Error.
void replaceFile(const std::filesystem::path& file, std::string_view bytes);

} // namespace fg

#pragma once

#include <filesystem>
#include <string>

// A term holds a picture as "data:image/png;base64,...", so that it travels with the evaluation.
namespace fg {

inline constexpr std::size_t largestImage = 1'048'576;

/// Throws BadInput for what is too large, or is no PNG, JPEG or SVG by its content.
std::string imageValueOf(std::string_view bytes);
/// Also throws BadInput for a file that cannot be read.
std::string readImageValue(const std::filesystem::path& file);

/// As against the name of a file.
inline bool isImageValue(std::string_view value)
{
    return value.starts_with("data:");
}

/// "PNG, 12.0 KiB". Throws BadInput unless it is such a value.
std::string describeImage(std::string_view value);

} // namespace fg

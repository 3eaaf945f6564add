#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace fg {

/// The bytes of a file that holds `text` and was `earlier`: the same encoding, byte order mark and line ends, and the
/// very same bytes for each line that has not changed.
std::string encodedLike(std::string_view text, std::string_view earlier);

/// Puts `bytes` in the file whole, or leaves it as it was. A file that is there must hold `expected`, if that is given,
/// so that nobody else's work is lost. Throws Error.
void writePlanFile(const std::filesystem::path& file, std::string_view bytes,
                   const std::optional<std::string>& expected);

} // namespace fg

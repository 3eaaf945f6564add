#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace fg {

/// A candidate other than `vendor` whose name can be read in the file's own, however it is cased or punctuated there.
std::optional<std::string> rivalNamedIn(const std::filesystem::path& file, std::span<const std::string> candidates,
                                        std::string_view vendor);

} // namespace fg

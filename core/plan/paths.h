#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace fg {

/// A path that a plan gives for this machine, made absolute: "~" is the user's home, and a relative path starts at
/// the plan's folder.
std::filesystem::path localPath(std::string_view text, const std::filesystem::path& planFile);

/// Without "." and needless slashes, so that a resumed run recognises its path. ".." stays, because what it means
/// depends on links that may be on another machine.
std::string tidyPath(std::string_view absolute);

} // namespace fg

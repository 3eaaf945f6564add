#pragma once

#include <span>
#include <string_view>

namespace fg {

struct PresetFile {
    std::string_view name;
    std::string_view text;
};

/// In the order of their names. cmake/Presets.cmake writes the definition.
std::span<const PresetFile> presetFiles();

} // namespace fg

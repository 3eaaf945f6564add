#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fg {

/// None where it would be no smaller.
std::optional<std::string> zstdFrameOf(std::string_view bytes);
/// None for what is no frame, or holds more than `largest`.
std::optional<std::string> contentOfFrame(std::string_view frame, std::size_t largest);

} // namespace fg

#pragma once

#include <string>
#include <string_view>

namespace fg {

inline constexpr std::string_view base64Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Padded, on one line.
std::string base64(std::string_view bytes);

} // namespace fg

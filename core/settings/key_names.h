#pragma once

#include <span>
#include <string_view>

namespace fg {

/// The one of `known` that was most likely meant: the counterpart of an option of fio's, or else the nearest in
/// spelling.
std::string_view nearestKey(std::string_view key, std::span<const std::string_view> known);

} // namespace fg

#pragma once

#include <string>
#include <string_view>

namespace fg {

/// A TOML string with just this text in it.
std::string tomlString(std::string_view text);

} // namespace fg

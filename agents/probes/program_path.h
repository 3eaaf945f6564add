#pragma once

#include <string>
#include <string_view>

namespace fg {

/// The program of this name in a folder of PATH. Empty when there is none.
std::string programOnPath(std::string_view name);

} // namespace fg

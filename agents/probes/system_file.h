#pragma once

#include <string>

namespace fg {

/// The text of a file in /proc or /sys; empty when it cannot be read.
std::string readSystemFile(const std::string& path);

} // namespace fg

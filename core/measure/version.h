#pragma once

#include <string>

namespace fg {

/// "feedgauge 1.2.3".
std::string nameAndVersion();

} // namespace fg

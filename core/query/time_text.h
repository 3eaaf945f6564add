#pragma once

#include "core/measure/quantity.h"

#include <string>

namespace fg {

/// How long work will take, rounded up: "8 s", "1 min 30 s", "25 min", "1 h 20 min". A clock's "7:00" could be hours.
std::string timeText(Duration time);

} // namespace fg

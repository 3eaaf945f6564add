#pragma once

#include "core/record/series.h"

#include <string>

namespace fg {

/// How long work will take, rounded up: "8 s", "1 min 30 s", "25 min", "1 h 20 min". A clock's "7:00" could be hours.
std::string timeText(Duration time);
/// "0:09.5", of seconds after warm-up.
std::string momentText(double seconds);
/// "0:04 to 0:09.5".
std::string stretchText(Band time);

} // namespace fg

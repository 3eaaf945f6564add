#pragma once

#include "core/wire/messages.h"

#include <string>
#include <string_view>

namespace fg::wire {

// The payloads of frames. The readers throw Error on anything that the writers could not have made.

std::string toJson(const Request& request);
std::string toJson(const Report& report);
Request requestFromJson(std::string_view text);
Report reportFromJson(std::string_view text);

std::string packInterval(const Interval& interval);
Interval unpackInterval(std::string_view bytes);

} // namespace fg::wire

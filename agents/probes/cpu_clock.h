#pragma once

#include "core/measure/quantity.h"

#include <ctime>

namespace fg {

/// The reading of a thread's or a process's CPU clock.
inline Duration timeOn(clockid_t clock)
{
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

} // namespace fg

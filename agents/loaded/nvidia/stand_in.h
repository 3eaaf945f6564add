#pragma once

#include "agents/loaded/library.h"

namespace fg {

/// The tests' imitations of NVIDIA's libraries have this function, so that no result of theirs passes for real.
inline bool standsIn(const SharedLibrary& library)
{
    void (*mark)() = nullptr;
    library.bindIfThere(mark, "feedgaugeStandIn");
    return mark != nullptr;
}

} // namespace fg

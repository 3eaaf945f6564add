#pragma once

#include "core/decision/grounds.h"

namespace fg {

/// The candidates whose terms the audience may see. A vendor's copy does not even list its rivals' as missing.
inline std::vector<std::string> subjectsOf(const Grounds& grounds)
{
    return grounds.audience.vendor ? std::vector{*grounds.audience.vendor} : grounds.snapshot.candidates;
}

} // namespace fg

#pragma once

#include "core/measure/error.h"

#include <filesystem>

namespace fg {

/// For an evaluation that was read before. Throws Error when it is there no longer.
inline void requireStillThere(const std::filesystem::path& evaluation)
{
    if (std::error_code failure; !std::filesystem::exists(evaluation, failure) && !failure) {
        throw Error("cannot follow " + evaluation.string() +
                    ": the file has gone. If it was moved, open it where it is now.");
    }
}

} // namespace fg

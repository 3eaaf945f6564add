#pragma once

#include "core/settings/script.h"
#include "core/settings/trace.h"

namespace fg {

struct ScriptStrand {
    /// The most files that it holds open.
    std::uint32_t handles = 0;
    std::uint64_t count = 0;
    std::string_view steps;
    /// How many of them are reads, and writes.
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;
    bool opensForWriting = false;
};

/// Goes through every step. Throws Error unless each is on a file that is open for it, within the files, buffers and
/// slots that `room` provides, and as aligned as it must be.
std::vector<ScriptStrand> checkedStrands(std::string_view script, const TraceFacts& room, bool direct);

} // namespace fg

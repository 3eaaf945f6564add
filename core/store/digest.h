#pragma once

#include "core/record/run.h"

#include <filesystem>

namespace fg {

/// A run's digest has two halves, each the first 128 bits of a SHA-256, in hexadecimal: one of what was run and its
/// totals, which a slim copy keeps, and one of every tick. Exclusions, notes and terms lie outside it.
struct Digest {
    std::string totals;
    std::string ticks;

    /// "TOTALS-TICKS".
    [[nodiscard]] std::string text() const { return totals + '-' + ticks; }
    bool operator==(const Digest&) const = default;
};

/// As they were when each run ended, so it is quick. A run that is being written has none. Throws BadInput or Error.
std::map<RunId, Digest> recordedDigests(const std::filesystem::path& evaluation);

} // namespace fg

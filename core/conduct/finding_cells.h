#pragma once

#include "core/conduct/conduct.h"

namespace fg {

/// A finding in words, for a table. All are empty for one with a problem.
struct FindingCells {
    /// "nfs4 at /mnt/vendor-a".
    std::string mounted;
    std::string free;
    std::string toWrite;
    std::string engine;
    /// Why it is not the best one.
    std::string engineFallback;
};

FindingCells cellsOf(const Finding& finding);

} // namespace fg

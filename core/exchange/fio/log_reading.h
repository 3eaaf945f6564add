#pragma once

#include "core/exchange/fio/log_set.h"

namespace fg {

/// What a set of logs says.
struct FioLogReading {
    std::vector<Interval> ticks;
    /// Over all their time, as far as the flags below say.
    Interval all;
    bool hasCounts = false;
    bool hasBytes = false;
    /// The kind of log that gave the requests, if one did.
    std::optional<FioLogKind> kind;
    std::size_t binWidth = 1;
    double seconds = 0;
    std::optional<std::int64_t> started;
    /// From averaged logs: the mean of the windows, by operation.
    std::map<std::string, double> means;
};

std::size_t jobsIn(const FioLogSet& logs);
/// Adds to the run's details and doubts how they were read. Throws BadInput.
FioLogReading readingOf(FioRun& made, const FioLogSet& logs);

} // namespace fg

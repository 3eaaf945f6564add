#pragma once

#include "core/exchange/fio/group.h"
#include "core/exchange/fio/log_file.h"

namespace fg {

/// The logs of jobs that ran together, of any kinds. None is empty.
using FioLogSet = std::vector<const FioLog*>;

// These throw BadInput, and leave `sources` to the caller.

/// Gives a result its course over time, and the pooled latencies that it lacks, as far as the logs have them.
void addLogs(FioRun& made, const FioLogSet& logs);
/// For logs that came without their result.
ForeignRun runOfLogs(const FioLogSet& logs);

} // namespace fg

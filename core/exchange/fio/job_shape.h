#pragma once

#include "core/exchange/fio/job_writing.h"

#include <optional>

namespace fg {

/// How a `block` workload's workers, files and rate are shared out among fio's jobs.
struct JobShape {
    /// As fio names it.
    std::string engine;
    std::uint64_t jobs = 1;
    std::uint64_t depth = 1;

    /// Those of each job, which are the same for all unless they have their own.
    std::uint64_t files = 1;
    std::uint64_t fileSize = 0;
    bool ownFiles = false;
    /// Where the jobs share out one file, each one's bytes. Otherwise 0.
    std::uint64_t part = 0;

    /// For each job and second; 0 for a direction that is not used, or without a rate.
    std::uint64_t readLimit = 0;
    std::uint64_t writeLimit = 0;
    bool limitsBytes = false;
};

JobShape jobShapeOf(const WorkloadSettings& block, const FioTarget& target);
/// The size of fio's files, where whole blocks for each job make that over a quarter more or less than the dataset.
std::optional<Bytes> resizedDataset(const WorkloadSettings& block, const JobShape& shape);

} // namespace fg

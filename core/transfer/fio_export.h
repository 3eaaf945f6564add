#pragma once

#include "core/record/run.h"

#include <filesystem>

namespace fg {

/// Which of an evaluation's workloads go out, and for whom.
struct JobChoice {
    /// Empty: for a job, the first candidate that has a workload which fio can do; for a kit, a new vendor.
    std::string candidate;
    /// Only this run's workload, on its candidate.
    std::optional<RunId> run;
    /// A directory to use in place of the candidate's path.
    std::string path;
};

// Both write a new file, whole or not at all. They return sentences for the user: what it holds, and what was left out
// and why. They throw BadInput or Error.

/// One job file, with the workloads one after another and notes on where fio will differ.
std::vector<std::string> writeFioJob(const std::filesystem::path& evaluation, const std::filesystem::path& output,
                                     const JobChoice& choice = {});
/// A zip file with a plan, fio jobs and instructions. It has no hosts, commands, terms or results, and nothing of the
/// other candidates.
std::vector<std::string> writeVendorKit(const std::filesystem::path& evaluation, const std::filesystem::path& output,
                                        const JobChoice& choice = {});

} // namespace fg

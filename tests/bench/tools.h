#pragma once

#include "core/measure/immovable.h"
#include "tests/bench/rounds.h"
#include "tests/lab/workbench.h"

#include <sched.h>

namespace fg::bench {

/// What both tools are asked to do.
struct Job {
    bool writes = false;
    bool sequential = false;
    std::int64_t blockSize = 4 * kib;
    int depth = 32;
    bool direct = true;
    /// As a plan names it.
    std::string engine = "io_uring";
    int files = 1;
    std::int64_t datasetSize = 256 * mib;
    /// Short, because a machine's speed wanders from second to second.
    Duration warmup = 100ms;
    Duration duration = 500ms;
    /// Whether to take the CPU time. That works only where every operation reaches a disk.
    bool takesCpu = false;
};

/// The plan for the job on a candidate, with `more` keys.
lab::PlanParts planFor(const Job& job, const std::filesystem::path& candidate, std::string_view more = {});
Reading readingOf(const Job& job, const lab::Json& run);
Reading runFeedgauge(const Job& job, const std::filesystem::path& candidate, std::string_view more = {});

/// Has feedgauge write the job's dataset, and gives the files for fio: the same ones if it only reads, or else
/// copies, since the agent checks its data.
std::vector<std::filesystem::path> prepareFiles(const Job& job, const std::filesystem::path& candidate);

/// fio's defaults for the job, and then `more` options, parted by spaces.
std::vector<std::string> fioCommand(const Job& job, std::span<const std::filesystem::path> files,
                                    std::string_view more = {});
/// Latency is fio's total, from before submission.
Reading readingOfFio(const Job& job, const lab::Outcome& outcome);
Reading runFio(const Job& job, const std::vector<std::string>& command);
/// Prints the version and the command, for readers to run themselves.
void showFio(std::string_view what, std::vector<std::string> command);

/// Holds this process, and so both tools, to one CPU.
class OneCore : Immovable {
public:
    OneCore();
    ~OneCore();

private:
    cpu_set_t before_{};
};

} // namespace fg::bench

#pragma once

#include "tests/lab/process.h"

#include <optional>
#include <thread>

namespace fg::bench {

/// In nanoseconds.
struct CpuPerByte {
    /// All threads of all the tool's processes, io_uring's workers included.
    double own = 0;
    /// All time in which a CPU was not idle. It adds interrupts, the kernel's own threads, and other programs.
    double machine = 0;
};

/// Asks the kernel, not the tool, for CPU time and for bytes sent to disks. It counts only the middle of the load, so
/// that what a tool does before and after is left out.
class CpuWatch : Immovable {
public:
    explicit CpuWatch(bool writes);

    /// Processes that are started with these are watched, with all that they start.
    [[nodiscard]] lab::ProcessOptions options() const;
    /// None if it saw too little of a load.
    std::optional<CpuPerByte> finish();

private:
    struct Sample {
        double bytes = 0;
        Duration own{};
        Duration machine{};
    };
    void watch(const std::stop_token& stop);

    std::string counter_;
    std::string mark_;
    std::vector<Sample> samples_;
    std::jthread thread_;
};

} // namespace fg::bench

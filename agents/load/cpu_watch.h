#pragma once

#include "core/measure/descriptor.h"
#include "core/record/interval.h"

#include <atomic>
#include <ctime>
#include <vector>

namespace fg {

/// Reads the CPU time of the agent and of each worker, without their help.
class CpuWatch {
public:
    explicit CpuWatch(std::size_t workers) : workers_(workers) {}

    // On the worker's own thread.
    void workerBegins(std::size_t worker);
    void workerEnds(std::size_t worker);

    /// Adds what was used since the last call.
    void collect(Interval& interval);

private:
    struct Worker {
        std::atomic<clockid_t> clock = 0;
        /// A thread's clock goes with the thread.
        std::atomic<Duration> atEnd = 0ns;
        Duration reported{};
        /// Its schedstat, which has the time that it waited for a CPU. It is opened before `clock` is set.
        Descriptor schedule;
        std::atomic<Duration> waitAtEnd = 0ns;
        Duration reportedWait{};
    };

    std::vector<Worker> workers_;
    Duration reported_{};
};

} // namespace fg

#include "agents/load/cpu_watch.h"

#include "agents/probes/cpu_clock.h"
#include "agents/telemetry/probes_cpu.h"
#include "core/record/starvation.h"

#include <fcntl.h>
#include <pthread.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace fg {
namespace {

/// The second of its numbers. Zero where the kernel keeps none, or the thread has ended.
Duration waitIn(const Descriptor& schedstat)
{
    std::array<char, 80> text{};
    if (!schedstat || pread(schedstat.get(), text.data(), text.size() - 1, 0) <= 0) {
        return 0ns;
    }
    const char* blank = std::strchr(text.data(), ' ');
    return Duration(blank != nullptr ? std::strtoll(blank, nullptr, 10) : 0);
}

std::uint64_t riseTo(Duration used, Duration& reported)
{
    return used > reported ? static_cast<std::uint64_t>((used - std::exchange(reported, used)).count()) : 0;
}

} // namespace

void CpuWatch::workerBegins(std::size_t worker)
{
    workers_[worker].schedule = Descriptor(open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC));
    workers_[worker].reportedWait = waitIn(workers_[worker].schedule);
    if (clockid_t clock = 0; pthread_getcpuclockid(pthread_self(), &clock) == 0) {
        workers_[worker].clock = clock;
    }
}

void CpuWatch::workerEnds(std::size_t worker)
{
    workers_[worker].waitAtEnd = waitIn(workers_[worker].schedule);
    workers_[worker].atEnd = timeOn(CLOCK_THREAD_CPUTIME_ID);
}

void CpuWatch::collect(Interval& interval)
{
    std::uint64_t busiest = 0;
    std::uint64_t mostWanted = 0;
    for (Worker& worker : workers_) {
        const bool began = worker.clock != 0;
        const Duration running = began ? timeOn(worker.clock) : 0ns;
        const Duration atEnd = worker.atEnd;
        const std::uint64_t used = riseTo(atEnd != 0ns ? atEnd : running, worker.reported);
        busiest = std::max(busiest, used);
        if (began) {
            const Duration waited = waitIn(worker.schedule);
            mostWanted =
                std::max(mostWanted, used + riseTo(std::max(waited, worker.waitAtEnd.load()), worker.reportedWait));
        }
    }
    if (const std::uint64_t starved = std::max(mostWanted, busiest) - busiest;
        Duration(starved) > interval.length / 100) {
        interval.counters[std::string(starvedCounter)] = starved;
    }
    interval.counters[std::string(busiestWorkerCounter)] = busiest;
    const Duration own = timeOn(CLOCK_PROCESS_CPUTIME_ID) - Duration(cpuOfProbes);
    interval.counters[std::string(agentCpuCounter)] = riseTo(own, reported_);
}

} // namespace fg

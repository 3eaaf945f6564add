#include "agents/load/cpu_watch.h"

#include "agents/telemetry/probes_cpu.h"

#include <pthread.h>

#include <utility>

namespace fg {
namespace {

Duration timeOn(clockid_t clock)
{
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

std::uint64_t riseTo(Duration used, Duration& reported)
{
    return used > reported ? static_cast<std::uint64_t>((used - std::exchange(reported, used)).count()) : 0;
}

} // namespace

void CpuWatch::workerBegins(std::size_t worker)
{
    if (clockid_t clock = 0; pthread_getcpuclockid(pthread_self(), &clock) == 0) {
        workers_[worker].clock = clock;
    }
}

void CpuWatch::workerEnds(std::size_t worker)
{
    workers_[worker].atEnd = timeOn(CLOCK_THREAD_CPUTIME_ID);
}

void CpuWatch::collect(Interval& interval)
{
    std::uint64_t busiest = 0;
    for (Worker& worker : workers_) {
        const Duration running = worker.clock != 0 ? timeOn(worker.clock) : 0ns;
        const Duration atEnd = worker.atEnd;
        busiest = std::max(busiest, riseTo(atEnd != 0ns ? atEnd : running, worker.reported));
    }
    interval.counters[std::string(busiestWorkerCounter)] = busiest;
    const Duration own = timeOn(CLOCK_PROCESS_CPUTIME_ID) - Duration(cpuOfProbes);
    interval.counters[std::string(agentCpuCounter)] = riseTo(own, reported_);
}

} // namespace fg

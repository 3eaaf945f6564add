#include "tests/bench/cpu_watch.h"

#include "tests/lab/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

namespace fg::bench {
namespace {

constexpr Duration period = 40ms;
constexpr std::size_t leastSamples = 7;
/// Any load moves more in a period.
constexpr double bytesOfALoad = 256 * kib;

std::optional<Duration> cpuTimeOf(pid_t pid)
{
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0) {
        return std::nullopt;
    }
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

/// Idle time is kept by the clock, while the kinds of busy time are only sampled at each tick.
Duration machineBusyTime()
{
    std::istringstream line(lab::readFile("/proc/stat"));
    std::string name;
    std::array<std::int64_t, 3> busy{};
    std::int64_t idle = 0;
    std::int64_t waiting = 0;
    line >> name >> busy[0] >> busy[1] >> busy[2] >> idle >> waiting;
    return (monotonicNow() * sysconf(_SC_NPROCESSORS_ONLN)) - (Duration(1s) / sysconf(_SC_CLK_TCK) * (idle + waiting));
}

} // namespace

CpuWatch::CpuWatch(bool writes)
    : counter_(writes ? "\nwrite_bytes:" : "\nread_bytes:"),
      mark_(fmt::format("{}-{}", getpid(), monotonicNow().count())),
      thread_([this](const std::stop_token& stop) { watch(stop); })
{
}

lab::ProcessOptions CpuWatch::options() const
{
    return {.environment = {{"FEEDGAUGE_WATCHED", mark_}}};
}

void CpuWatch::watch(const std::stop_token& stop)
{
    std::vector<pid_t> family;
    double before = 0;
    for (; !stop.stop_requested(); std::this_thread::sleep_for(period)) {
        // Searching takes CPU time from the tool, so it ends when the load begins.
        if (samples_.empty()) {
            family = lab::processesInheriting(mark_);
        }
        Sample sample{.machine = machineBusyTime()};
        bool allAlive = true;
        for (const pid_t pid : family) {
            const std::string counters = lab::readFile(fmt::format("/proc/{}/io", pid));
            const std::size_t at = counters.find(counter_);
            const std::optional<Duration> used = cpuTimeOf(pid);
            allAlive = allAlive && used && at != std::string::npos;
            if (allAlive) {
                sample.bytes += std::stod(counters.substr(at + counter_.size()));
                sample.own += *used;
            }
        }
        if (allAlive && sample.bytes - std::exchange(before, sample.bytes) > bytesOfALoad) {
            samples_.push_back(sample);
        } else if (samples_.size() < leastSamples) {
            // That was the tool itself being read from the disk.
            samples_.clear();
        } else {
            return;
        }
    }
}

std::optional<CpuPerByte> CpuWatch::finish()
{
    thread_.request_stop();
    thread_.join();
    // The first sample can precede the load's full pace, and those at nearly the last count can follow its end.
    const double nearlyAll = samples_.empty() ? 0 : 0.97 * samples_.back().bytes;
    std::erase_if(samples_, [&](const Sample& sample) { return sample.bytes > nearlyAll; });
    if (samples_.size() < 3 || samples_.back().bytes <= samples_[1].bytes) {
        return std::nullopt;
    }
    const Sample& first = samples_[1];
    const Sample& last = samples_.back();
    const auto perByte = [&](Duration time) { return static_cast<double>(time.count()) / (last.bytes - first.bytes); };
    return CpuPerByte{.own = perByte(last.own - first.own), .machine = perByte(last.machine - first.machine)};
}

} // namespace fg::bench

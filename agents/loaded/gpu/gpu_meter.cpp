#include "agents/loaded/gpu/gpu_meter.h"

#include "agents/loaded/nvidia/cufile.h"
#include "agents/loaded/nvidia/cufile_log.h"
#include "agents/probes/system_file.h"
#include "agents/telemetry/probes/gds_text.h"
#include "core/measure/units.h"
#include "core/record/cufile_details.h"
#include "core/record/gpu_io.h"

#include <fmt/core.h>

#include <utility>

namespace fg {
namespace {

std::uint64_t countOf(const Interval& interval, std::string_view name)
{
    const auto found = interval.counters.find(name);
    return found != interval.counters.end() ? found->second : 0;
}

} // namespace

GpuMeter::GpuMeter(const WorkloadSettings& settings, const std::string& root)
    : cufile_(settings.choice("engine") == "cufile"),
      demandsProof_(settings.isOn("require_direct")),
      nvidiaFsFile_(root + "/proc/driver/nvidia-fs/stats")
{
    if (cufile_ && cufile::transfersSoFar()) {
        witness_ = Witness::Statistics;
    } else if (cufile_ && !nvidiaFsCounts().empty()) {
        witness_ = Witness::NvidiaFs;
    } else if (demandsProof_) {
        throw Error("require_direct: nothing on this node can prove the direct path, since its cuFile keeps no "
                    "statistics and nvidia-fs counts no bytes. Install a newer cuFile, or as root write 1 to "
                    "/sys/module/nvidia_fs/parameters/rw_stats_enabled.");
    }
}

Facts GpuMeter::facts() const
{
    constexpr std::array names{"nothing", "nvidia-fs", "cuFile's statistics"};
    return cufile_ ? Facts{{fact::cufileWitness, names.at(static_cast<std::size_t>(witness_))}} : Facts();
}

GpuMeter::Counts GpuMeter::nvidiaFsCounts() const
{
    const NvidiaFsStats stats = parseNvidiaFsStats(readSystemFile(nvidiaFsFile_));
    Counts counts;
    if (stats.readMib && stats.writeMib) {
        counts.emplace(cufileNvidiaFsCounter, (*stats.readMib + *stats.writeMib) * mib);
        counts.emplace(cufileNvidiaFsWrittenCounter, *stats.writeMib * mib);
    }
    return counts;
}

GpuMeter::Counts GpuMeter::countsSoFar() const
{
    Counts counts = witness_ == Witness::NvidiaFs ? nvidiaFsCounts() : Counts();
    counts.emplace(gpuSamplesCounter, tallies_.samples);
    counts.emplace(gpuStagingCpuCounter, tallies_.stagingNanoseconds);
    if (cufile_) {
        counts.emplace(cufileCallsCounter, tallies_.calls);
        counts.emplace(cufileBytesCounter, tallies_.bytes);
        counts.emplace(cufileWrittenCounter, tallies_.written);
    }
    if (const auto transfers = witness_ == Witness::Statistics ? cufile::transfersSoFar() : std::nullopt) {
        counts.emplace(cufileDirectCounter, transfers->direct);
        counts.emplace(cufilePosixCounter, transfers->posix);
    }
    return counts;
}

GpuMeter::Counts GpuMeter::takeRise()
{
    Counts rise;
    for (const auto& [name, count] : countsSoFar()) {
        // One that someone has reset, or that was not to be had before, begins anew.
        const std::uint64_t before = std::exchange(reported_.try_emplace(name, count).first->second, count);
        rise[name] = count - std::min(before, count);
    }
    return rise;
}

void GpuMeter::start(Duration /*zero*/)
{
    reported_ = countsSoFar();
    cufile::clearLog();
}

void GpuMeter::collect(RunTime /*end*/, bool last, Interval& interval)
{
    for (const auto& [name, count] : takeRise()) {
        interval.counters[name] = count;
        measured_.counters[name] += interval.tick >= 0 ? count : 0;
    }
    cufile::clearLog();
    judge(interval, false);
    // A run that was ended before it had measured anything claims nothing.
    judge(measured_, last && countOf(measured_, cufileCallsCounter) > 0);
}

void GpuMeter::judgeTrial()
{
    judge({.counters = takeRise()}, witness_ == Witness::Statistics);
}

void GpuMeter::judge(const Interval& counted, bool isAll) const
{
    const DirectProof proof = demandsProof_ ? directProofOf(counted) : DirectProof::Proven;
    const std::uint64_t direct = countOf(counted, cufileDirectCounter);
    if (proof == DirectProof::FellBack) {
        const std::uint64_t posix = countOf(counted, cufilePosixCounter);
        throw Error(fmt::format("require_direct: cuFile fell back to copying through host memory, for {} of {} "
                                "transfers. Run `gdscheck -p` on this node to see what has a direct path, or leave "
                                "require_direct out.",
                                posix, posix + direct));
    }
    if (proof == DirectProof::Unproven && isAll && witness_ == Witness::Statistics) {
        throw Error(fmt::format("require_direct: the direct path is unproven, since cuFile counted {} direct transfers "
                                "for {} requests. Run `gdscheck -p` on this node, or leave require_direct out.",
                                direct, countOf(counted, cufileCallsCounter)));
    }
    if (proof == DirectProof::Unproven && isAll) {
        const auto bytes = [&](std::string_view name) { return format(Bytes{countOf(counted, name)}); };
        throw Error(fmt::format("require_direct: the direct path is unproven, since nvidia-fs counted {} where the run "
                                "moved {}; of writes, {} and {}. Run it for longer on an idle node, or install a newer "
                                "cuFile, which keeps statistics of its own.",
                                bytes(cufileNvidiaFsCounter), bytes(cufileBytesCounter),
                                bytes(cufileNvidiaFsWrittenCounter), bytes(cufileWrittenCounter)));
    }
}

} // namespace fg

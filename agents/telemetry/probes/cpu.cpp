#include "agents/probes/system_file.h"
#include "agents/telemetry/counter_text.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/cpu_text.h"
#include "core/measure/error.h"
#include "core/record/signals/system.h"

namespace fg {
namespace {

constexpr double secondsPerTick = 0.01;

struct Shares {
    double busy = 0;
    double stolen = 0;
};

/// In percent. None over so few ticks that one of them would decide it.
std::optional<Shares> sharesBetween(const CpuTimes& before, const CpuTimes& now)
{
    constexpr double fewestTicks = 5;
    // The kernel's idle time can step back by a tick.
    constexpr std::uint64_t slack = 2;
    if (before.busy + before.idle == 0 || now.busy < before.busy || now.idle + slack < before.idle ||
        now.stolen < before.stolen) {
        return std::nullopt;
    }
    const auto busy = static_cast<double>(now.busy - before.busy);
    const auto stolen = static_cast<double>(now.stolen - before.stolen);
    const double all = busy + stolen + static_cast<double>(now.idle - std::min(now.idle, before.idle));
    return all < fewestTicks ? std::nullopt : std::optional(Shares{100 * busy / all, 100 * stolen / all});
}

class CpuProbe final : public Probe {
public:
    explicit CpuProbe(const std::string& root) : proc_(root + "/proc/")
    {
        if (!parseProcStat(readSystemFile(proc_ + "stat")).all) {
            throw Error("/proc/stat cannot be read. Mount /proc where the agent runs.");
        }
    }

    void read(Gauges& gauges) override
    {
        readTimes(gauges);
        readPressure(gauges, sig::cpuPressurePercent, "pressure/cpu");
        readPressure(gauges, sig::ioPressurePercent, "pressure/io");
        const std::string memory = readSystemFile(proc_ + "meminfo");
        readMemory(gauges, sig::pageCacheBytes, counterAfter(memory, "Cached:"), counterAfter(memory, "Buffers:"));
        readMemory(gauges, sig::dirtyBytes, counterAfter(memory, "Dirty:"), counterAfter(memory, "Writeback:"));
    }

private:
    void readTimes(Gauges& gauges)
    {
        ProcStat now = parseProcStat(readSystemFile(proc_ + "stat"));
        if (now.all) {
            gauges.total(sig::cpuBusyCores, {}, now.all->busy, secondsPerTick);
        }
        if (const auto shares = now.all && last_.all ? sharesBetween(*last_.all, *now.all) : std::nullopt) {
            gauges.level(sig::cpuBusyPercent, {}, shares->busy);
            gauges.level(sig::cpuStealPercent, {}, shares->stolen);
        }
        double busiest = -1;
        for (std::size_t cpu = 0; cpu < std::min(now.each.size(), last_.each.size()); ++cpu) {
            if (const std::optional<Shares> shares = sharesBetween(last_.each[cpu], now.each[cpu])) {
                busiest = std::max(busiest, shares->busy);
            }
        }
        if (busiest >= 0) {
            gauges.level(sig::cpuBusiestPercent, {}, busiest);
        }
        last_ = std::move(now);
    }

    void readPressure(Gauges& gauges, const char* name, const char* file) const
    {
        constexpr double percentPerMicrosecond = 1e-4;
        if (const std::optional<std::uint64_t> waited = parsePressure(readSystemFile(proc_ + file))) {
            gauges.total(name, {}, *waited, percentPerMicrosecond);
        } else {
            gauges.lacks("pressure", "the kernel keeps no pressure figures. Boot Linux 4.20 or later with psi=1.");
        }
    }

    static void readMemory(Gauges& gauges, const char* name, std::optional<std::uint64_t> kibibytes,
                           std::optional<std::uint64_t> more)
    {
        if (kibibytes && more) {
            gauges.level(name, {}, static_cast<double>(*kibibytes + *more) * kib);
        }
    }

    std::string proc_;
    ProcStat last_;
};

} // namespace

std::unique_ptr<Probe> openCpuProbe(const ProbeScene& scene)
{
    return std::make_unique<CpuProbe>(scene.root);
}

} // namespace fg

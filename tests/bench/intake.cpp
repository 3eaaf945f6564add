#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/store/reader.h"
#include "tests/bench/bench.h"
#include "tests/lab/workbench.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <thread>

namespace fg::bench {
namespace {

/// What one command cost by the kernel's account: all its threads, and none of its children.
struct Cost {
    Duration cpu{};
    Duration wall{};
    double megabytes = 0;
    /// CPU time until the first run was being measured, and the share of a core over most of that.
    Duration cpuToStart{};
    double coresWhileMeasuring = 0;
};

Duration cpuOf(pid_t pid)
{
    clockid_t clock{};
    timespec time{};
    if (::clock_getcpuclockid(pid, &clock) != 0 || ::clock_gettime(clock, &time) != 0) {
        throw Error("cannot read the workbench's CPU time.");
    }
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

double peakMegabytesOf(pid_t pid)
{
    constexpr std::string_view label = "VmHWM:";
    const std::string status = lab::readFile(fmt::format("/proc/{}/status", pid));
    const std::size_t at = status.find(label);
    return at == std::string::npos ? 0 : std::stod(status.substr(at + label.size())) * kib / 1e6;
}

/// It leaves the process there, to be asked for its time.
bool hasEnded(pid_t pid)
{
    siginfo_t info{};
    return ::waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

pid_t ownSessionOf(const lab::Process& process)
{
    if (!lab::eventually([&] { return ::getsid(process.pid()) == process.pid(); })) {
        throw Error("the workbench did not start.");
    }
    return process.pid();
}

Cost costOf(const lab::Workbench& workbench, std::vector<std::string> command, Duration measured = {})
{
    command.insert(command.begin(), lab::binary("feedgauge"));
    const Duration start = monotonicNow();
    lab::Process process(command, workbench.options);
    // Where the kernel shares CPUs by session, a thousand agents would starve it, which real nodes cannot.
    std::ofstream(fmt::format("/proc/{}/autogroup", ownSessionOf(process))) << -20;
    Cost cost;
    std::optional<Duration> began;
    while (!hasEnded(process.pid())) {
        const Duration now = monotonicNow();
        cost.megabytes = std::max(cost.megabytes, peakMegabytesOf(process.pid()));
        if (!began && process.errors().find("Measuring (") != std::string::npos) {
            began = now;
            cost.cpuToStart = cpuOf(process.pid());
        } else if (began && now > *began && now < *began + measured - 2s) {
            cost.coresWhileMeasuring = toSeconds(cpuOf(process.pid()) - cost.cpuToStart) / toSeconds(now - *began);
        }
        std::this_thread::sleep_for(measured > 0s ? 50ms : 5ms);
    }
    cost.cpu = cpuOf(process.pid());
    cost.wall = monotonicNow() - start;
    if (process.wait() != 0) {
        throw Error(fmt::format("feedgauge {} failed: {}", command[1], printable(process.errors(), 4000)));
    }
    return cost;
}

/// A workbench whose nodes are real agents on this machine, each behind a `bench-node`.
class Crowd {
public:
    Crowd(int nodes, Duration duration, int candidates) : duration_(duration)
    {
        workbench_.options.environment = {{"HOME", folder_.path()}};
        workbench_.setPlan({.hosts = fmt::format("node[1-{}]", nodes),
                            .candidates = foldersFor(candidates),
                            .workload = fmt::format("kind = 'block'\nread_percent = 100\nengine = 'sync'\nworkers = 1\n"
                                                    "queue_depth = 1\nrate = 1\npin = 'none'\nfiles = 1\n"
                                                    "dataset_size = '1MiB'\nwarmup = '0s'\nduration = '{}'",
                                                    spell(duration))});
        // Two cores cannot bear the probes of a thousand agents, which would all be read at the same instant.
        lab::writeFile(
            workbench_.plan(),
            fmt::format("[reach]\nby = 'command'\ncommand = \"'{}' {{host}}\"\n[telemetry]\nprobes = false\n{}",
                        lab::binary("bench-node").string(), lab::readFile(workbench_.plan())));
    }

    [[nodiscard]] Cost run() const
    {
        return costOf(workbench_, {"run", workbench_.plan(), "--store", evaluation(), "--allow-commands"}, duration_);
    }
    [[nodiscard]] Cost read(const std::string& command) const
    {
        return costOf(workbench_, {command, evaluation(), "--json"});
    }
    [[nodiscard]] std::filesystem::path evaluation() const { return workbench_.evaluation(); }

private:
    [[nodiscard]] std::vector<std::filesystem::path> foldersFor(int candidates) const
    {
        std::vector<std::filesystem::path> folders(candidates);
        for (int number = 0; number < candidates; ++number) {
            std::filesystem::create_directory(folders[number] = folder_ / std::to_string(number));
        }
        return folders;
    }

    lab::TempDir folder_;
    lab::Workbench workbench_{lab::PlanParts{}};
    Duration duration_;
};

std::int64_t intervalsIn(const std::filesystem::path& evaluation)
{
    const StoreReader store(evaluation);
    const Run run = store.runs().at(0);
    std::int64_t count = 0;
    for (std::size_t node = 0; node < run.nodes.size(); ++node) {
        count += std::ranges::count(store.ticks(run.id, 0, node), 1s, &Interval::length);
    }
    return count;
}

} // namespace

void intakeFromManyAgents(Scorecard& scorecard)
{
    constexpr int nodes = 1024;
    constexpr Duration duration = 40s;
    constexpr std::int64_t due = nodes * (duration / 1s);
    const Crowd crowd(nodes, duration, 1);
    const Cost cost = crowd.run();
    const std::int64_t stored = intervalsIn(crowd.evaluation());
    scorecard.add("intervals stored", std::to_string(stored), fmt::format("all {}", due), stored == due);
    scorecard.add("the workbench's CPU while measuring", fmt::format("{:.2f} cores", cost.coresWhileMeasuring),
                  "under 0.5", cost.coresWhileMeasuring > 0 && cost.coresWhileMeasuring < 0.5);
    scorecard.add("its peak memory", fmt::format("{:.0f} MB", cost.megabytes), "under 500 MB", cost.megabytes < 500);
    Scorecard::note("its CPU time: until the start, in all",
                    fmt::format("{}, {}", format(cost.cpuToStart), format(cost.cpu)));
    Scorecard::note("the whole command", format(cost.wall));
    Scorecard::note("the file", format(Bytes{std::filesystem::file_size(crowd.evaluation())}));
}

void costAgainstNodes(Scorecard& scorecard)
{
    constexpr std::array sizes{100, 300, 1000};
    constexpr std::array names{"run: CPU seconds", "of these, until the first start", "run: peak MB",
                               "results: CPU seconds", "compare: CPU seconds"};
    std::vector<std::array<double, names.size()>> figures;
    for (const int nodes : sizes) {
        const Crowd crowd(nodes, 8s, 2);
        const Cost run = crowd.run();
        figures.push_back({toSeconds(run.cpu), toSeconds(run.cpuToStart), run.megabytes,
                           toSeconds(crowd.read("results").cpu), toSeconds(crowd.read("compare").cpu)});
    }
    // Costs that do not grow at all would flatter a ratio of the totals.
    for (std::size_t row = 0; row < names.size(); ++row) {
        const auto slope = [&](std::size_t to) {
            return (figures[to].at(row) - figures[to - 1].at(row)) / (sizes.at(to) - sizes.at(to - 1));
        };
        const double bend = slope(2) / slope(1);
        scorecard.add(names.at(row),
                      fmt::format("{:.3g}, {:.3g}, {:.3g}: {:.2f}×", figures[0].at(row), figures[1].at(row),
                                  figures[2].at(row), bend),
                      "a node beyond 300 costs at most 1.5× one before", bend > 0 && bend <= 1.5);
    }
}

} // namespace fg::bench

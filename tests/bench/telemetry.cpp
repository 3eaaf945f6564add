#include "core/store/telemetry.h"

#include "core/measure/error.h"
#include "core/store/reader.h"
#include "tests/bench/bench.h"
#include "tests/bench/big_node.h"
#include "tests/lab/workbench.h"

#include <fmt/core.h>

#include <array>
#include <ctime>
#include <thread>

namespace fg::bench {
namespace {

namespace fs = std::filesystem;

constexpr Duration span = 20s;

struct Use {
    double cpuSeconds = 0;
    double spoolBytes = 0;
};

/// An agent that does one read a second, so that nearly all its work is reporting.
class Watched {
public:
    Watched(bool probes, bool big)
    {
        workbench_.options.environment = {{"FEEDGAUGE_BENCH_MARK", disk_.path()}};
        if (big) {
            makeBigNode(system_, disk_.path());
            workbench_.options.environment["FEEDGAUGE_PROBE_ROOT"] = system_.root();
            workbench_.options.environment["PATH"] = system_.root() + "/bin:/usr/bin:/bin";
        }
        // As its own server, it has all its drives watched.
        lab::writeFile(
            workbench_.plan(),
            fmt::format("[[node]]\nhost = 'local'\n[[candidate]]\nname = 'A'\npath = '{}'\n{}[run]\n"
                        "repeats = 1\n[telemetry]\nprobes = {}\n[[workload]]\nname = 'work'\nkind = 'block'\n"
                        "rate = 1\ndataset_size = '1MiB'\nwarmup = '0s'\nduration = '100s'\n",
                        disk_.path().string(), big ? "servers = 'local'\n" : "", probes));
        process_ = workbench_.startAndMeasure(2);
    }

    /// By the kernel's account, of the agent and its relay.
    [[nodiscard]] Use use() const
    {
        Use use;
        for (const pid_t pid : lab::processesInheriting(disk_.path().string())) {
            const fs::path folder = fmt::format("/proc/{}", pid);
            clockid_t clock{};
            timespec time{};
            if (!lab::readFile(folder / "comm").starts_with("feedgauge-agent") ||
                ::clock_getcpuclockid(pid, &clock) != 0 || ::clock_gettime(clock, &time) != 0) {
                continue;
            }
            use.cpuSeconds += toSeconds(std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec));
            for (const fs::directory_entry& entry : fs::directory_iterator(folder / "fd")) {
                if (std::error_code gone;
                    fs::read_symlink(entry, gone).string().starts_with("/memfd:feedgauge-spool")) {
                    use.spoolBytes += static_cast<double>(fs::file_size(entry));
                }
            }
        }
        if (use.cpuSeconds == 0) {
            throw Error("cannot find the agent: " + process_->errors());
        }
        return use;
    }

    /// Gives the number of signals that were stored.
    [[nodiscard]] std::size_t finish() const
    {
        process_->signal(SIGINT);
        process_->wait();
        const StoreReader store(workbench_.evaluation());
        return TelemetryReader(store, 1).gists()->nodes.at(0).gists.size();
    }

private:
    lab::TempDir disk_;
    test::SystemFixture system_;
    lab::Workbench workbench_{lab::PlanParts{}};
    std::unique_ptr<lab::Process> process_;
};

} // namespace

void costOfProbes(Scorecard& scorecard)
{
    constexpr std::array names{"without probes", "this machine", "a big node, made up"};
    const std::array agents{Watched(false, false), Watched(true, false), Watched(true, true)};
    const auto uses = [&] { return std::array{agents[0].use(), agents[1].use(), agents[2].use()}; };
    const Duration start = monotonicNow();
    const std::array before = uses();
    std::this_thread::sleep_for(span);
    const double seconds = toSeconds(monotonicNow() - start);
    const std::array after = uses();
    const auto rateOf = [&](std::size_t agent, double Use::* field) {
        return (after.at(agent).*field - before.at(agent).*field) / seconds;
    };
    for (std::size_t agent = 0; agent < agents.size(); ++agent) {
        const std::size_t signalCount = agents.at(agent).finish();
        const double percent = 100 * rateOf(agent, &Use::cpuSeconds);
        const std::string what = fmt::format("{}: {} signals, {:.0f} B/s to the spool", names.at(agent), signalCount,
                                             rateOf(agent, &Use::spoolBytes));
        if (agent == 0) {
            Scorecard::note(what, fmt::format("{:.2f}% of a core", percent));
        } else {
            const double more = percent - (100 * rateOf(0, &Use::cpuSeconds));
            scorecard.add(what, fmt::format("{:.2f}% more", more), "under 1% of a core", signalCount > 0 && more < 1);
        }
    }
}

} // namespace fg::bench

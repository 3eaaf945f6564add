#include "tests/bench/imports.h"

#include "core/measure/error.h"
#include "core/measure/units.h"
#include "tests/lab/workbench.h"
#include "tests/support/profiler_traces.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <cmath>
#include <fstream>

namespace fg::bench {
namespace {

/// Steps of 10 ms, of which the GPU is idle for data for 1. Every second event is a kernel, and their times lie apart
/// and out of order: real traces have fewer and longer ones, and need less memory.
void writeTrace(const std::filesystem::path& path, std::int64_t bytes)
{
    const std::string frame = test::profilerJson("@", "", 1'750'000'000);
    std::ofstream out(path);
    out << frame.substr(0, frame.find('@'));
    for (std::int64_t start = 0; out && out.tellp() < bytes; start += 10'000) {
        out << test::stepEvent(start, 10'000) << test::waitEvent(start, 2000) << test::kernelEvent(start, 1000);
        for (std::int64_t at = start + 9990; at >= start + 2000; at -= 10) {
            out << test::profilerEvent("cpu_op", "aten::addmm", at, 4) << test::kernelEvent(at, 8);
        }
    }
    if (!(out << frame.substr(frame.find('@') + 1)).flush()) {
        throw Error(fmt::format("cannot write {}. It needs 1 GB.", path.string()));
    }
}

void timeImport(Scorecard& scorecard, const std::filesystem::path& trace, std::string_view form)
{
    const std::filesystem::path evaluation = trace.string() + ".feedgauge";
    const Duration start = monotonicNow();
    const lab::Process process({lab::binary("feedgauge"), "import", evaluation, trace, "--candidate", "A"});
    // Unlike waitid(), the call itself gives the peak, and it can leave the process for its owner to reap.
    siginfo_t ended{};
    rusage used{};
    ::syscall(SYS_waitid, P_PID, process.pid(), &ended, WEXITED | WNOWAIT, &used);
    const Duration time = monotonicNow() - start;
    if (ended.si_code != CLD_EXITED || ended.si_status != 0) {
        throw Error("feedgauge import failed: " + process.errors());
    }
    const double megabytes = static_cast<double>(used.ru_maxrss) * kib / 1e6;
    const double stall = lab::Json::parse(lab::run({lab::binary("feedgauge"), "results", evaluation, "--json"}).output)
                             .at("runs")[0]["gpu"]["stall_percent"]
                             .get<double>();
    scorecard.add(fmt::format("{}: time", form), format(time), "under 30 s", time < 30s);
    scorecard.add(fmt::format("{}: peak memory", form), fmt::format("{:.0f} MB", megabytes), "under 300 MB",
                  megabytes > 0 && megabytes < 300);
    scorecard.add(fmt::format("{}: stall", form), fmt::format("{:.3f}%", stall), "10%", std::abs(stall - 10) < 1e-6);
}

} // namespace

void largeProfilerTrace(Scorecard& scorecard)
{
    const lab::TempDir folder;
    writeTrace(folder / "trace.json", 1'000'000'000);
    timeImport(scorecard, folder / "trace.json", "plain");
    if (const lab::Outcome packed = lab::run({"gzip", "-1", folder / "trace.json"}, {}, 5min); packed.status != 0) {
        throw Error("gzip failed: " + packed.errors);
    }
    timeImport(scorecard, folder / "trace.json.gz", "gzip");
}

} // namespace fg::bench

#include "tests/bench/watch.h"

#include "core/measure/units.h"
#include "tests/lab/watched_training.h"

#include <cmath>

namespace fg::bench {
namespace {

void judge(Scorecard& scorecard, const std::string& what, double seen, double truth, Unit unit)
{
    scorecard.add(
        what, fmt::format("{} for {} ({:+.1f}%)", format(seen, unit), format(truth, unit), 100 * ((seen / truth) - 1)),
        "within 10%", std::abs((seen / truth) - 1) <= 0.1);
}

double readRateOf(const lab::Json& run)
{
    return run.at("ops").at("read").at("bytes_per_s").get<double>();
}

} // namespace

void trainingWatchedFromOutside(Scorecard& scorecard)
{
    const lab::QuietDisk disk;
    const lab::Watchbench watcher(disk.path());
    const auto [job, run] = watcher.watchRunOf(
        lab::Workbench({.candidates = {disk.path()}, .workload = lab::trainingThatSaves(200, 7, 30)}));
    judge(scorecard, "read rate", job.at("read").at("sustained_bytes_per_s").get<double>(), readRateOf(run),
          Unit::BytesPerSecond);
    judge(scorecard, "checkpoint size", job.at("checkpoint").at("bytes").get<double>(), 200.0 * mib, Unit::Size);
    judge(scorecard, "checkpoint interval", job.at("checkpoint").at("interval_s").get<double>() * 1e9, 7e9,
          Unit::Nanoseconds);

    const lab::QuietDisk other;
    const lab::Watchbench rerun(other.path());
    lab::writeFile(rerun.plan(), lab::readFile(rerun.plan()) + job.at("fitted").at("toml").get<std::string>());
    judge(scorecard, "the fitted workload's read rate", readRateOf(rerun.measure()), readRateOf(run),
          Unit::BytesPerSecond);
}

} // namespace fg::bench

#include "core/measure/descriptor.h"
#include "core/measure/units.h"
#include "core/store/slim.h"
#include "core/store/sqlite.h"
#include "tests/bench/bench.h"
#include "tests/bench/screen.h"
#include "tests/lab/generated.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <sstream>

namespace fg::bench {
namespace {

using Readings = std::map<std::string, std::int64_t>;

void dropFromThePageCache(const std::filesystem::path& file)
{
    const Descriptor descriptor(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (::fdatasync(descriptor.get()) != 0 || ::posix_fadvise(descriptor.get(), 0, 0, POSIX_FADV_DONTNEED) != 0) {
        throw Error("cannot drop " + file.string() + " from the page cache");
    }
}

/// Without a spike to look for, it only opens the file.
Readings useInTheWindow(const std::filesystem::path& file, const std::optional<lab::Spike>& spike)
{
    Screen screen;
    std::vector<std::string> command{lab::binary("bench-viewer"), file, std::to_string(monotonicNow().count())};
    if (spike) {
        command.push_back(std::to_string(spike->tick + 1));
    }
    const auto outcome = lab::run(command, screen.options(), 10min);
    if (outcome.status != 0) {
        throw Error("the window failed: " + outcome.errors);
    }
    Readings readings;
    std::istringstream lines(outcome.output);
    for (std::string name; lines >> name;) {
        lines >> readings[name];
    }
    return readings;
}

void scoreWindow(Scorecard& scorecard, const Readings& readings)
{
    const auto time = [&](const std::string& name) { return Duration(readings.at(name)); };
    const auto both = [&](const std::string& name) {
        return fmt::format("{}; {}", format(time(name + ".median")), format(time(name + ".longest")));
    };
    scorecard.add("the same a second time", format(time("open")), "under 1 s", time("open") < 1s);
    Scorecard::note("to the nodes' heat map", format(time("whole")));
    scorecard.add("a spike of one second, zoomed out", readings.at("spike") != 0 ? "visible" : "lost", "visible",
                  readings.at("spike") != 0);
    scorecard.add("a selection's percentiles: median; longest", both("select"), "under 100 ms",
                  time("select.longest") < 100ms);
    for (const std::string gesture : {"zoom", "scrub", "replay"}) {
        scorecard.add("a frame of " + gesture + ": median; longest", both(gesture), "16 ms; 100 ms",
                      time(gesture + ".median") <= 16ms && time(gesture + ".longest") <= 100ms);
    }
    Scorecard::note("frames a second in replay at 64x", std::to_string(readings.at("replay.rate")));
    scorecard.add("peak memory", fmt::format("{} MB", readings.at("memory") / 1'000'000), "under 500 MB",
                  readings.at("memory") < 500'000'000);
}

void scoreSizes(Scorecard& scorecard, const std::filesystem::path& file, const std::filesystem::path& copy)
{
    const std::int64_t largest =
        Database(file, Database::Mode::ReadUnchanging)
            .number("SELECT max(length(histograms)) FROM series WHERE span = 1 AND node = 0 AND count >= 20000");
    scorecard.add("the largest histogram of 20,000 operations or more", fmt::format("{} B", largest), "at most 1 KB",
                  largest > 0 && largest <= 1000);
    writeSlimCopy(file, copy, {}, {});
    const auto megabytes = [](const std::filesystem::path& path) {
        return static_cast<double>(std::filesystem::file_size(path)) / 1e6;
    };
    scorecard.add("the slim copy", fmt::format("{:.1f} MB of {:.0f} MB", megabytes(copy), megabytes(file)),
                  "under 25 MB", megabytes(copy) < 25);
}

void measure(Scorecard& scorecard, const std::string& name, const lab::Shape& shape)
{
    const lab::TempDir folder;
    // Generating takes minutes, so whoever is tuning can keep the files.
    const char* kept = std::getenv("FEEDGAUGE_BENCH_FILES");
    const std::filesystem::path file = (kept != nullptr ? kept : folder.path()) / (name + ".feedgauge");
    if (!std::filesystem::exists(file)) {
        lab::generateEvaluation(file, shape);
    }
    dropFromThePageCache(file);
    const Duration cold(useInTheWindow(file, std::nullopt).at("open"));
    scorecard.add("from starting to the first plot, from the disk", format(cold), "under 1 s", cold < 1s);
    scoreWindow(scorecard, useInTheWindow(file, shape.spike));
    scoreSizes(scorecard, file, folder / "slim.feedgauge");
}

} // namespace

void wideEvaluation(Scorecard& scorecard)
{
    measure(scorecard, "wide", lab::wideShape());
}

void longEvaluation(Scorecard& scorecard)
{
    measure(scorecard, "long", lab::longShape());
}

} // namespace fg::bench

#include "core/measure/error.h"
#include "core/measure/units.h"
#include "tests/bench/bench.h"
#include "tests/lab/files.h"
#include "tests/lab/process.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg::bench {

void exampleReport(Scorecard& scorecard)
{
    const lab::TempDir folder;
    const std::filesystem::path example = folder / "example.feedgauge";
    std::filesystem::copy_file(FEEDGAUGE_SOURCE_DIR "/resources/example/example.feedgauge", example);
    for (const std::string ending : {"pdf", "html", "xlsx"}) {
        const std::filesystem::path file = folder / ("report." + ending);
        std::array<Duration, 5> times{};
        for (Duration& time : times) {
            const Duration start = monotonicNow();
            const lab::Outcome outcome = lab::run({lab::binary("feedgauge"), "report", example, "-o", file});
            time = monotonicNow() - start;
            if (outcome.status != 0) {
                throw Error("the report failed: " + outcome.errors);
            }
        }
        std::ranges::sort(times);
        scorecard.add(ending + ": median of five; longest",
                      fmt::format("{}; {}", format(times[times.size() / 2]), format(times.back())), "under 5 s",
                      times.back() < 5s);
        const double megabytes = static_cast<double>(std::filesystem::file_size(file)) / 1e6;
        scorecard.add(ending + ": size", fmt::format("{:.2f} MB", megabytes), "under 5 MB", megabytes < 5);
    }
}

} // namespace fg::bench

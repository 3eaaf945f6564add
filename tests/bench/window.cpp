#include "core/measure/error.h"
#include "core/measure/units.h"
#include "tests/bench/bench.h"
#include "tests/bench/screen.h"
#include "tests/lab/workbench.h"

#include <algorithm>

namespace fg::bench {
namespace {

/// From starting the program until the X server shows its window. The median of five.
Duration timeToOpen(const std::vector<std::string>& command, const lab::ProcessOptions& options)
{
    std::array<Duration, 5> times{};
    for (Duration& time : times) {
        const Duration began = monotonicNow();
        const lab::Process window(command, options);
        const auto shown = [&] {
            return lab::run({"xdotool", "search", "--all", "--onlyvisible", "--pid", std::to_string(window.pid()),
                             "--name", "feedgauge"},
                            options)
                       .status == 0;
        };
        if (!lab::eventually(shown)) {
            throw Error("no window appeared: " + window.errors());
        }
        time = monotonicNow() - began;
    }
    std::ranges::sort(times);
    return times[2];
}

} // namespace

void windowStart(Scorecard& scorecard)
{
    Screen screen;
    const lab::TempDir home;
    const lab::Workbench workbench(
        {.candidates = {home.path()},
         .workload = "kind = 'training'\ndataset_size = '64MiB'\nwarmup = '0s'\nduration = '2s'"});
    std::ignore = workbench.measure();
    const std::string program = lab::binary("feedgauge");
    for (const auto& [name, command] :
         {std::pair{"on Start", std::vector{program}},
          {"with an evaluation", std::vector{program, workbench.evaluation().string()}}}) {
        const Duration time = timeToOpen(command, screen.options());
        scorecard.add(name, format(time), "under 1 s", time < 1s);
    }
}

} // namespace fg::bench

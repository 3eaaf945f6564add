#pragma once

#include "core/record/signals/drives.h"
#include "core/record/signals/system.h"
#include "core/store/telemetry.h"
#include "tests/support/evidence_file.h"

namespace fg::test {

/// A run of 40 s on gpu1 and gpu2, which each read 2,000 times 4 KiB a second in 1 ms on half a core. Its server's
/// drive is at 50 °C. With `hot`, from 0:20 to 0:30 the drive is at 80 °C and throttled, and reads take 50 ms.
inline void writeWatchedRun(StoreWriter& writer, const std::string& candidate, bool hot)
{
    const Run run = runOf(candidate, 2, 40);
    writer.beginRun(run);
    const std::vector<WatchedNode> nodes{{"gpu1"}, {"gpu2"}, {"oss-" + candidate, true}};
    TelemetryWriter telemetry(writer, nodes, 1s);
    for (const std::size_t node : {0, 1}) {
        telemetry.describe(node, {.notCollected = {{"lustre", "its statistics need <b>root</b>."}}});
    }
    for (std::int64_t second = 0; second < 40; ++second) {
        const bool now = hot && second >= 20 && second < 30;
        for (const std::size_t node : {0, 1}) {
            writer.add(node, makeTick(second, 2000, now ? 50ms : 1ms));
            telemetry.add(node, {second, 1s, {{{sig::cpuBusyCores}, 0.5}}});
        }
        telemetry.add(2, {second,
                          1s,
                          {{{sig::driveTemperature, "nvme3"}, now ? 80.0 : 50.0},
                           {{sig::driveThrottledPercent, "nvme3"}, now ? 100.0 : 0.0}}});
    }
    telemetry.finish(40s);
    writer.endRun(RunState::Complete, "");
}

/// Run 1 is of Alpha, and hot. Run 2 is of Beta.
inline void writeHotAndSound(const std::filesystem::path& file)
{
    StoreWriter writer(file);
    writer.adoptPlan("Heat", "", std::vector<std::string>{"Alpha", "Beta"});
    writeWatchedRun(writer, "Alpha", true);
    writeWatchedRun(writer, "Beta", false);
}

} // namespace fg::test

#include "agents/telemetry/probes/disks_stats.h"

#include "agents/telemetry/counter_text.h"
#include "core/measure/text.h"

namespace fg {
namespace {

/// Whatever the device's own block size.
constexpr std::uint64_t sector = 512;

} // namespace

std::vector<DiskRow> parseDiskStats(std::string_view text)
{
    std::vector<DiskRow> rows;
    for (std::string_view line : split(text, '\n')) {
        const bool numbered = counterIn(takeWord(line)) && counterIn(takeWord(line));
        const std::string_view name = takeWord(line);
        // Reads, merged, sectors, ms; the same for writes; in flight, busy, weighted. Newer kernels add more after
        // them.
        if (const std::vector<std::uint64_t> field = countersIn(line); numbered && field.size() >= 11) {
            rows.push_back({name,
                            {.readBytes = field[2] * sector,
                             .writtenBytes = field[6] * sector,
                             .operations = field[0] + field[4],
                             .operationMs = field[3] + field[7],
                             .busyMs = field[9],
                             .weightedMs = field[10],
                             .reads = field[0],
                             .readMs = field[3],
                             .inFlight = field[8]}});
        }
    }
    return rows;
}

} // namespace fg

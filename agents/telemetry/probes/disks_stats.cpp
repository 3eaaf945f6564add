#include "agents/telemetry/probes/disks_stats.h"

#include "core/measure/text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace fg {
namespace {

/// Whatever the device's own block size.
constexpr std::uint64_t sector = 512;

std::string_view takeWord(std::string_view& line)
{
    line = trim(line);
    const std::string_view word = line.substr(0, line.find(' '));
    line.remove_prefix(word.size());
    return word;
}

bool takeNumber(std::string_view& line, std::uint64_t& number)
{
    const std::string_view word = takeWord(line);
    const auto [end, code] = std::from_chars(word.begin(), word.end(), number);
    return code == std::errc{} && end == word.end();
}

} // namespace

std::vector<DiskRow> parseDiskStats(std::string_view text)
{
    std::vector<DiskRow> rows;
    for (std::string_view line : split(text, '\n')) {
        // Reads, merged, sectors, ms; the same for writes; in flight, busy, weighted. Newer kernels add more after
        // them.
        std::array<std::uint64_t, 11> field{};
        const bool numbered = takeNumber(line, field[0]) && takeNumber(line, field[0]);
        const std::string_view name = takeWord(line);
        if (numbered && std::ranges::all_of(field, [&](std::uint64_t& each) { return takeNumber(line, each); })) {
            rows.push_back({name,
                            {.readBytes = field[2] * sector,
                             .writtenBytes = field[6] * sector,
                             .operations = field[0] + field[4],
                             .operationMs = field[3] + field[7],
                             .busyMs = field[9],
                             .weightedMs = field[10],
                             .inFlight = field[8]}});
        }
    }
    return rows;
}

} // namespace fg

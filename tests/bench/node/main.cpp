// bench-node NAME COMMAND...: a launcher that runs a real agent here, and puts the histograms of a busy node into its
// intervals. Two cores can bear a thousand agents, but not their load.
#include "core/measure/hash.h"
#include "core/wire/frames.h"
#include "tests/lab/made_up_latency.h"

#include <unistd.h>

#include <array>
#include <cstdio>

namespace fg::bench {
namespace {

/// Paced work has three histograms, and so costs the workbench most.
void widen(Interval& interval, Random& random)
{
    constexpr double perTick = 20'000;
    lab::LatencyPalette palette;
    const double median = 400e3 * (1 + (0.1 * lab::noiseFrom(random)));
    Tally tally{.latency = palette.draw({perTick, median, 12}, random)};
    tally.count = tally.latency.count();
    tally.bytes = tally.count * 4 * kib;
    tally.service = tally.latency;
    tally.lateness = palette.draw({0.9 * perTick, 20e3, 4}, random);
    tally.lateness.record(20us, tally.count - tally.lateness.count());
    interval.ops["read"] = std::move(tally);
}

bool put(std::string_view bytes)
{
    return std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0;
}

void passOn(int from, Random random)
{
    wire::FrameReader reader;
    wire::FrameWriter writer;
    std::string chatter;
    std::array<char, 16384> buffer{};
    for (ssize_t size = 0; (size = ::read(from, buffer.data(), buffer.size())) > 0;) {
        const std::string_view bytes(buffer.data(), size);
        std::string out;
        for (std::size_t at = 0; at < bytes.size() && !chatter.ends_with(wire::preamble); ++at) {
            chatter += bytes[at];
            out += bytes[at];
        }
        reader.feed(bytes);
        while (std::optional<wire::Report> report = reader.nextReport()) {
            if (auto* interval = std::get_if<Interval>(&*report)) {
                widen(*interval, random);
            }
            out += writer.frame(*report);
        }
        if (!put(out)) {
            return;
        }
    }
}

} // namespace
} // namespace fg::bench

int main(int argc, char** argv)
{
    std::array<int, 2> ends{};
    if (argc < 3 || ::pipe(ends.data()) != 0) {
        return 2;
    }
    // Real nodes do not compete with the workbench.
    std::ignore = ::nice(19);
    if (::fork() == 0) {
        ::dup2(ends[1], STDOUT_FILENO);
        ::close(ends[0]);
        ::close(ends[1]);
        ::execvp(argv[2], argv + 2);
        ::_exit(127);
    }
    ::close(ends[1]);
    fg::bench::passOn(ends[0], fg::Random(fg::hash64(argv[1])));
}

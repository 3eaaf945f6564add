#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "tests/bench/bench.h"
#include "tests/bench/buckets.h"
#include "tests/bench/imports.h"
#include "tests/bench/reach.h"
#include "tests/bench/replay.h"
#include "tests/bench/watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

namespace fg::bench {
namespace {

struct Case {
    /// The section, and after a slash the case, where the section has several.
    std::string_view name;
    std::string_view title;
    void (*run)(Scorecard&);

    [[nodiscard]] bool answersTo(std::string_view word) const { return word == name || word == split(name, '/')[0]; }
};

constexpr std::array cases{
    Case{"answers", "Four agents through SSH against the simulated appliance", knownAnswers},
    Case{"speed/cache", "4 KiB random reads from the page cache, depth 32, one core", cachedReads},
    Case{"speed/null", "4 KiB random reads with the null engine, depth 32, one core", nullEngine},
    Case{"speed/direct1", "4 KiB random reads with O_DIRECT, depth 1, one core", directReadsAtDepth1},
    Case{"speed/direct32", "4 KiB random reads with O_DIRECT, depth 32, one core", directReadsAtDepth32},
    Case{"speed/reads", "1 MiB sequential reads with O_DIRECT, depth 8, one core", largeDirectReads},
    Case{"speed/writes", "1 MiB sequential writes with O_DIRECT, depth 8, one core", largeDirectWrites},
    Case{"speed/fill", "1 MiB writes of unique data with the null engine, depth 1, one core", uniqueData},
    Case{"speed/workers", "Two workers against one, from the page cache", twoWorkers},
    Case{"truth/disk", "Latency on the disk at depth 32, against fio without batches", batchesOnTheDisk},
    Case{"truth/batch", "Latency of large writes on the simulated appliance at depth 64", batchesOfLargeWrites},
    Case{"truth/paced", "Latency at 300 reads a second on the simulated appliance", pacedReads},
    Case{"agreement/reads", "Each engine beside fio's on the simulated appliance, reading", agreementOnReads},
    Case{"agreement/writes", "Each engine beside fio's on the simulated appliance, writing", agreementOnWrites},
    Case{"agreement/exported", "Exported jobs run by fio on the simulated appliance, and imported", exportedJobs},
    Case{"freeze", "The simulated appliance freezes for 2 s of 10, at 1,000 reads a second", freezeBesideFio},
    Case{"outage", "A fault of 3 s, in three repeats at 200 reads a second on each node", outageOfThreeSeconds},
    Case{"training/gpus", "Eight GPUs of retinanet-b200 from the page cache, one core", eightGpusOnOneCore},
    Case{"training/files", "Opening, reading and closing files of 16 KiB in the page cache, one core", smallFiles},
    Case{"training/memory", "The agent's peak memory as datasets, samples and checkpoints grow", memoryAgainstSize},
    Case{"s3/objects", "GETs of whole objects of 4 MiB from SeaweedFS on loopback, 8 at once", wholeObjects},
    Case{"s3/ranges", "GETs of random ranges of 64 KiB from it, 16 at once", rangesOfObjects},
    Case{"agent", "The agent's size and memory", agentFootprint},
    Case{"telemetry", "What all probes cost at 1 s, in three agents side by side for 20 s", costOfProbes},
    Case{"profiler", "Importing a generated trace of PyTorch's profiler of 1 GB", largeProfilerTrace},
    Case{"watch", "One of our training runs on a loop device, watched from outside at 1 s", trainingWatchedFromOutside},
    Case{"reach/direct", "Starting 256 agents over SSH, on one sshd", manyNodesDirectly},
    Case{"reach/bastion", "The same through a bastion", manyNodesThroughABastion},
    Case{"kill", "SIGKILL on the workbench in mid-run", killedWorkbench},
    Case{"window", "Opening the window", windowStart},
    Case{"compare/wide", "Three candidates with 256 nodes for 20 minutes, generated", wideEvaluation},
    Case{"compare/long", "Three candidates with 8 nodes for 24 hours, generated", longEvaluation},
    Case{"report", "The example's report, in each format", exampleReport},
    Case{"replay", "Reading 1 GB of requests at random places, for the trace workload", largeTracesToReplay},
    Case{"cluster/caps", "Two racks in namespaces, with capped links to a simulated storage", sharedCaps},
    Case{"cluster/clocks", "Four nodes in namespaces, whose clocks are days apart", clocksFarApart},
    Case{"nodes/intake", "1,024 real agents, with made-up histograms, for 40 s at 1 s intervals", intakeFromManyAgents},
    Case{"nodes/growth", "100, 300 and 1,000 such agents, on two candidates for 8 s each", costAgainstNodes},
};

void printUsage()
{
    fmt::print("Usage: ./run bench [--rounds=N] [SECTION | SECTION/CASE]...\n\n");
    for (const Case& which : cases) {
        fmt::print("  {:<17} {}\n", which.name, which.title);
    }
    fmt::print("\nA comparison has {} rounds. Fewer than {} serve only for tuning.\n", Scorecard::usualRounds,
               Scorecard::leastRounds);
}

std::size_t parseRounds(std::string_view text)
{
    const std::int64_t rounds = parseCount(text);
    if (rounds < 1 || rounds > 999) {
        throw BadInput("--rounds: give a number from 1 to 999.");
    }
    return rounds;
}

int run(const std::vector<std::string_view>& words)
{
    Scorecard scorecard;
    std::vector<std::string_view> wanted;
    for (const std::string_view word : words) {
        if (constexpr std::string_view option = "--rounds="; word.starts_with(option)) {
            scorecard.rounds = parseRounds(word.substr(option.size()));
        } else if (std::ranges::any_of(cases, [&](const Case& which) { return which.answersTo(word); })) {
            wanted.push_back(word);
        } else {
            printUsage();
            return word == "--help" ? 0 : 2;
        }
    }
    for (const Case& which : cases) {
        if (wanted.empty() || std::ranges::any_of(wanted, [&](auto word) { return which.answersTo(word); })) {
            fmt::print("\n{}: {}\n", which.name, which.title);
            which.run(scorecard);
        }
    }
    if (scorecard.rounds < Scorecard::leastRounds) {
        fmt::print("\nWith fewer than {} rounds, these figures serve only for tuning.\n", Scorecard::leastRounds);
    }
    return scorecard.allMet() ? 0 : 1;
}

} // namespace

void Scorecard::add(std::string_view what, const std::string& measured, std::string_view target, bool met)
{
    allMet_ = allMet_ && met;
    note(what, fmt::format("{:<24} {:<7} {}", measured, met ? "met" : "MISSED", target));
}

void Scorecard::note(std::string_view what, const std::string& measured)
{
    fmt::print("  {:<50} {}\n", what, measured);
    std::ignore = std::fflush(stdout);
}

} // namespace fg::bench

int main(int argc, char** argv)
{
    try {
        return fg::bench::run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::ignore = std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

#include "tests/bench/bench.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

namespace fg::bench {
namespace {

struct Section {
    std::string_view name;
    std::string_view title;
    void (*run)(Scorecard&);
};

constexpr std::array sections{
    Section{"answers", "Four agents through SSH against the simulated appliance", knownAnswers},
    Section{"speed", "One worker against fio's io_uring engine, 4 KiB random reads", speedAgainstFio},
    Section{"agent", "The agent's size and memory", agentFootprint},
    Section{"kill", "SIGKILL on the workbench in mid-run", killedWorkbench},
    Section{"window", "Opening the window", windowStart},
};

int run(const std::vector<std::string_view>& wanted)
{
    const auto known = [](std::string_view name) { return std::ranges::count(sections, name, &Section::name) > 0; };
    if (!std::ranges::all_of(wanted, known)) {
        fmt::print(stderr, "Usage: ./run bench [SECTION...]\n");
        for (const Section& section : sections) {
            fmt::print(stderr, "  {:<8} {}\n", section.name, section.title);
        }
        return 2;
    }
    Scorecard scorecard;
    for (const Section& section : sections) {
        if (wanted.empty() || std::ranges::count(wanted, section.name) > 0) {
            fmt::print("\n{}\n", section.title);
            section.run(scorecard);
        }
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

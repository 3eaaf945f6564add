#include "core/plan/ready_scenarios.h"

#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr auto all = std::to_array<ReadyScenario>({
    {.preset = "checkpoint-impact",
     .name = "checkpoint impact",
     .question = "Does a checkpoint change step time and collective time?",
     .help = "A training job alone, and then while its nodes save checkpoints.",
     .workload = {"training", "training-with-collective"},
     .beside = {"checkpoints", "recurring-checkpoint"}},
    {.preset = "noisy-neighbour",
     .name = "noisy neighbour",
     .question = "Can one tenant slow another?",
     .help = "Small reads on half of the nodes, alone and then while the other half writes flat out.",
     .workload = {"small reads", "random-read-4k"},
     .beside = {"bulk writes", "sequential-write-1m"},
     .splitsNodes = true},
    {.preset = "pull-a-link",
     .name = "pull a link",
     .question = "What happens when a link drops?",
     .help = "Small reads, while you pull a cable on a countdown and put it back.",
     .workload = {"small reads", "random-read-4k"}},
});

} // namespace

std::span<const ReadyScenario> readyScenarios()
{
    return all;
}

const ReadyScenario* readyScenarioNamed(std::string_view preset)
{
    const std::string wanted = replaceAll(replaceAll(lowerCase(trim(preset)), " ", "-"), "neighbor", "neighbour");
    const auto* found = std::ranges::find(all, wanted, &ReadyScenario::preset);
    return found == all.end() ? nullptr : found;
}

std::string asToml(const ReadyScenario& ready)
{
    std::string text = fmt::format("# {} {}\n[[scenario]]\nname = \"{}\"\nkind = \"{}\"\n", ready.question, ready.help,
                                   ready.name, ready.kind());
    for (const auto& [key, own] : {std::pair("workload", ready.workload), {"beside", ready.beside}}) {
        if (!own.preset.empty()) {
            text += fmt::format("{} = {{ name = \"{}\", preset = \"{}\" }}\n", key, own.name, own.preset);
        }
    }
    return text + (ready.splitsNodes ? "beside_nodes = \"half\"\n" : "");
}

} // namespace fg

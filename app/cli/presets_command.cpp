#include "app/cli/commands.h"
#include "app/cli/json_parts.h"
#include "app/cli/table.h"
#include "core/plan/presets.h"
#include "core/plan/ready_scenarios.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::string kindOf(const Preset& preset)
{
    return preset.isSuite() ? "suite" : std::string(preset.recipes.front().kind->name);
}

Json recipeJson(const Recipe& recipe)
{
    Json settings = recipe.fixed;
    for (const ValueList& list : recipe.lists) {
        settings[list.key] = list.values;
    }
    return {{"name", recipe.name}, {"kind", recipe.kind->name}, {"settings", settings}};
}

Json presetJson(const Preset& preset)
{
    return {{"name", preset.name},
            {"kind", kindOf(preset)},
            {"help", preset.help},
            {"workloads", listOf(preset.recipes, recipeJson)}};
}

Json scenarioJson(const ReadyScenario& ready)
{
    return {{"name", ready.preset},
            {"kind", ready.kind()},
            {"question", ready.question},
            {"help", ready.help},
            {"workload", ready.workload.preset},
            {"beside", textOrNull(std::string(ready.beside.preset))}};
}

std::string listing()
{
    Table table({"Preset", "Kind", "What it is"});
    for (const Preset& preset : presets()) {
        table.add({preset.name, kindOf(preset), preset.help});
    }
    Table scenarios({"Scenario", "Kind", "What it answers"});
    for (const ReadyScenario& ready : readyScenarios()) {
        scenarios.add({std::string(ready.preset), std::string(ready.kind()), std::string(ready.question)});
    }
    return fmt::format("{}\n{}\nIn a plan, write preset = \"NAME\" under [[workload]] or [[scenario]]. `feedgauge "
                       "presets NAME` prints one in full.\n",
                       table.text(), scenarios.text());
}

} // namespace

Exit presetsCommand(const Arguments& arguments)
{
    std::span<const Preset> workloads = presets();
    std::span<const ReadyScenario> scenarios = readyScenarios();
    if (arguments.preset) {
        const ReadyScenario* ready = readyScenarioNamed(*arguments.preset);
        scenarios = {ready, ready != nullptr ? 1U : 0U};
        workloads = ready != nullptr ? std::span<const Preset>() : std::span(&presetNamed(*arguments.preset), 1);
    }
    if (arguments.json) {
        fmt::print("{}",
                   print({{"presets", listOf(workloads, presetJson)}, {"scenarios", listOf(scenarios, scenarioJson)}}));
    } else if (arguments.preset) {
        fmt::print("{}", scenarios.empty() ? asToml(workloads.front()) : asToml(scenarios.front()));
    } else {
        fmt::print("{}", listing());
    }
    return Exit::Done;
}

} // namespace fg

#include "app/cli/commands.h"
#include "app/cli/json_parts.h"
#include "app/cli/table.h"
#include "core/plan/presets.h"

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

std::string listing()
{
    Table table({"Preset", "Kind", "What it is"});
    for (const Preset& preset : presets()) {
        table.add({preset.name, kindOf(preset), preset.help});
    }
    return table.text() + "\nIn a plan, write preset = \"NAME\" under [[workload]]. `feedgauge presets NAME` prints "
                          "one in full.\n";
}

} // namespace

Exit presetsCommand(const Arguments& arguments)
{
    const std::span<const Preset> chosen = arguments.preset ? std::span(&presetNamed(*arguments.preset), 1) : presets();
    if (arguments.json) {
        fmt::print("{}", print({{"presets", listOf(chosen, presetJson)}}));
    } else {
        fmt::print("{}", arguments.preset ? asToml(chosen.front()) : listing());
    }
    return Exit::Done;
}

} // namespace fg

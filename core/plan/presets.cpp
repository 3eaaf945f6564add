#include "core/plan/presets.h"

#include "core/measure/text.h"
#include "core/plan/preset_files.h"
#include "core/plan/ready_scenarios.h"
#include "core/plan/recipe_reader.h"
#include "core/plan/syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr auto fileKeys = std::to_array<std::string_view>({"preset", "suite"});
constexpr auto helpKey = std::to_array<std::string_view>({"help"});
constexpr auto suiteKeys = std::to_array<std::string_view>({"name", "help", "workload"});

Preset readPreset(const Section& section, std::span<const Preset> earlier)
{
    return {section.required("name", "unet3d-h100"), section.required("help", "What it models."),
            readRecipes(section.withDottedKeys(workloadKeys()), earlier, helpKey)};
}

Preset readSuite(const Section& section, std::span<const Preset> earlier)
{
    section.allowOnly(suiteKeys);
    Preset suite{section.required("name", "screen"), section.required("help", "What it is for.")};
    for (const Section& member : section.tables("workload")) {
        std::ranges::move(readRecipes(member.withDottedKeys(workloadKeys()), earlier),
                          std::back_inserter(suite.recipes));
    }
    return suite;
}

std::vector<Preset> readAll()
{
    std::vector<Preset> all;
    // Suites are read last, since they name the presets of any file.
    for (const auto& [key, read] : {std::pair("preset", &readPreset), std::pair("suite", &readSuite)}) {
        for (const PresetFile& file : presetFiles()) {
            const PlanSource source(file.text, file.name);
            const toml::table root = parseToml(source);
            const Section top(source, root, "a file of presets");
            top.allowOnly(fileKeys);
            for (const Section& section : top.tables(key)) {
                all.push_back(read(section, all));
            }
        }
    }
    return all;
}

std::string tomlValue(const std::string& text)
{
    const bool number = text.find_first_not_of("0123456789") == std::string::npos;
    return number || text == "true" || text == "false" ? text : fmt::format("\"{}\"", text);
}

std::string asToml(const Recipe& recipe)
{
    std::string text = fmt::format("[[workload]]\nname = \"{}\"\nkind = \"{}\"\n", recipe.name, recipe.kind->name);
    for (const Setting& setting : recipe.kind->settings) {
        if (const auto fixed = recipe.fixed.find(setting.name); fixed != recipe.fixed.end()) {
            text += fmt::format("{} = {}\n", setting.name, tomlValue(fixed->second));
        }
    }
    for (auto [key, values] : recipe.lists) {
        std::ranges::transform(values, values.begin(), tomlValue);
        text += fmt::format("{} = [{}]\n", key, join(values, ", "));
    }
    return text;
}

} // namespace

std::span<const Preset> presets()
{
    static const std::vector<Preset> all = readAll();
    return all;
}

const Preset& presetNamed(std::string_view name, std::span<const Preset> known)
{
    if (readyScenarioNamed(name) != nullptr) {
        throw BadInput(fmt::format("{} is a scenario, and not a workload. Write it under [[scenario]].", quote(name)));
    }
    const std::string wanted = lowerCase(trim(name));
    std::vector<std::string_view> names;
    for (const Preset& preset : known) {
        if (preset.name == wanted) {
            return preset;
        }
        names.emplace_back(preset.name);
    }
    throw BadInput(fmt::format("{} is not a preset. The nearest is \"{}\"; `feedgauge presets` lists them all.",
                               quote(name), names.empty() ? "" : nearest(wanted, names)));
}

std::string asToml(const Preset& preset)
{
    std::vector<std::string> tables;
    tables.reserve(preset.recipes.size());
    for (const Recipe& recipe : preset.recipes) {
        tables.push_back(asToml(recipe));
    }
    return fmt::format("# {}\n{}", preset.help, join(tables, "\n"));
}

} // namespace fg

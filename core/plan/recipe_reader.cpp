#include "core/plan/recipe_reader.h"

#include "core/measure/text.h"
#include "core/plan/plan.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

void addKeys(std::vector<std::string_view>& keys, const WorkloadKind& kind)
{
    for (const Setting& setting : kind.settings) {
        if (std::ranges::find(keys, setting.name) == keys.end()) {
            keys.push_back(setting.name);
        }
    }
}

std::vector<std::string_view> ownKeys()
{
    return {"name", "kind", "preset"};
}

const WorkloadKind& readKind(const Section& section)
{
    try {
        return workloadKind(section.required("kind", "block"));
    } catch (const SettingError& error) {
        section.fail(error.key(), error.what());
    }
}

std::vector<Recipe> startFromPreset(const Section& section, std::span<const Preset> known)
{
    const std::string name = section.required("preset", "unet3d-h100");
    std::vector<Recipe> recipes;
    try {
        recipes = presetNamed(name, known).recipes;
    } catch (const BadInput& error) {
        section.fail("preset", fmt::format("preset: {}", error.what()));
    }
    for (Recipe& recipe : recipes) {
        if (section.has("kind") && &readKind(section) != recipe.kind) {
            section.fail("kind", fmt::format("kind: {} is a {} workload, and a preset's kind cannot change. Leave kind "
                                             "out.",
                                             recipe.name, recipe.kind->name));
        }
        recipe.inherited.merge(recipe.own);
        recipe.own.clear();
        recipe.fromPreset = true;
    }
    return recipes;
}

std::vector<Recipe> start(const Section& section, std::span<const Preset> known,
                          std::span<const std::string_view> otherKeys)
{
    if (section.has("preset")) {
        return startFromPreset(section, known);
    }
    if (!section.has("kind")) {
        std::vector<std::string_view> keys = workloadKeys();
        keys.insert(keys.end(), otherKeys.begin(), otherKeys.end());
        section.allowOnly(keys); // A misspelt "kind" is the likelier slip.
    }
    const WorkloadKind& kind = readKind(section);
    return {{.name = std::string(kind.name), .kind = &kind}};
}

/// Goes by the lists' lengths alone, so that a vast product costs nothing.
void refuseVastLists(const Section& section)
{
    std::size_t count = 1;
    for (const std::string& key : section.keys()) {
        count *= std::max<std::size_t>(section.listLength(key).value_or(1), 1);
        if (count > mostWorkloads) {
            section.fail(key, tooManyWorkloads(count));
        }
    }
}

std::string canonical(const Setting& setting, std::string_view text)
{
    const std::optional<std::string> notation = setting.inNotation(text);
    return notation ? *notation : setting.spell(setting.parse(text));
}

ValueList readValues(const Section& section, const Setting& setting)
{
    ValueList list{.key = std::string(setting.name)};
    const std::vector<std::string> texts = section.settingTexts(list.key);
    if (texts.empty()) {
        section.fail(list.key, fmt::format("{}: the list is empty, so nothing would run. Put values in it, or leave "
                                           "the key out.",
                                           list.key));
    }
    for (const std::string& text : texts) {
        const std::size_t place = list.values.size();
        try {
            list.values.push_back(canonical(setting, text));
        } catch (const SettingError& error) {
            section.failItem(list.key, place, error.what());
        }
        const auto first =
            static_cast<std::size_t>(std::ranges::find(list.values, list.values.back()) - list.values.begin());
        if (first != place) {
            section.failItem(list.key, place,
                             fmt::format("{}: {} is already in the list{}. Remove one; repeats runs each value again.",
                                         list.key, quote(text),
                                         texts[first] == text ? "" : ", as " + quote(texts[first])));
        }
    }
    return list;
}

void readSettings(const Section& section, Recipe& recipe)
{
    for (const std::string& key : section.keys()) {
        const auto setting = std::ranges::find(recipe.kind->settings, key, &Setting::name);
        if (setting == recipe.kind->settings.end()) {
            continue;
        }
        recipe.forget(key);
        recipe.own.insert(key);
        if (section.listLength(key)) {
            recipe.lists.push_back(readValues(section, *setting));
        } else {
            recipe.fixed[key] = section.settingTexts(key).at(0);
        }
    }
}

} // namespace

std::string tooManyWorkloads(std::size_t count)
{
    return fmt::format("this makes {} workloads or more, one for each combination of listed values, and a plan can "
                       "have {}. Shorten the lists, or split the plan; the parts can run into one evaluation.",
                       count, mostWorkloads);
}

std::vector<std::string_view> workloadKeys()
{
    std::vector<std::string_view> keys = ownKeys();
    for (const WorkloadKind& kind : workloadKinds()) {
        addKeys(keys, kind);
    }
    return keys;
}

std::vector<Recipe> readRecipes(const Section& section, std::span<const Preset> known,
                                std::span<const std::string_view> otherKeys)
{
    std::vector<Recipe> recipes = start(section, known, otherKeys);
    std::vector<std::string_view> keys = ownKeys();
    keys.insert(keys.end(), otherKeys.begin(), otherKeys.end());
    for (const Recipe& recipe : recipes) {
        addKeys(keys, *recipe.kind);
    }
    section.allowOnly(keys);
    refuseVastLists(section);
    const std::string name = section.name("name", "");
    for (Recipe& recipe : recipes) {
        readSettings(section, recipe);
        if (!name.empty()) {
            recipe.name = recipes.size() == 1 ? name : fmt::format("{}: {}", name, recipe.name);
        }
    }
    return recipes;
}

} // namespace fg

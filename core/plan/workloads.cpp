#include "core/plan/workloads.h"

#include "core/plan/mix.h"
#include "core/plan/recipe_reader.h"
#include "core/plan/search.h"
#include "core/plan/shrink.h"
#include "core/plan/trace_reader.h"
#include "core/plan/unique_names.h"
#include "core/settings/load_keys.h"
#include "core/settings/needless_setting.h"

#include <algorithm>

namespace fg {
namespace {

void requireRoom(const Section& section, const Recipe& recipe, std::size_t earlier)
{
    std::size_t count = 1;
    std::string lastList;
    for (const ValueList& list : recipe.lists) {
        count *= list.values.size();
        lastList = list.values.size() > 1 ? list.key : lastList;
    }
    if (earlier + count > mostWorkloads) {
        section.fail(lastList, tooManyWorkloads(earlier + count));
    }
}

/// Puts last the list that makes the best curve: a real choice of values, then a load, then the last one written.
void chooseSweptList(std::vector<ValueList>& lists)
{
    const auto merit = [](const ValueList& list) {
        return std::pair(list.values.size() > 1, loadKeys.end() - std::ranges::find(loadKeys, list.key));
    };
    if (!lists.empty()) {
        const auto after = std::ranges::max_element(lists.rbegin(), lists.rend(), {}, merit).base();
        std::rotate(after - 1, after, lists.end());
    }
}

struct Combination {
    SettingTexts given;
    /// "queue_depth = 8", for each list.
    std::vector<std::string> labels;
};

std::vector<Combination> combinationsOf(const Recipe& recipe)
{
    std::vector<Combination> all{{.given = recipe.fixed}};
    for (const ValueList& list : recipe.lists) {
        std::vector<Combination> longer;
        for (const Combination& shorter : all) {
            for (const std::string& value : list.values) {
                Combination& next = longer.emplace_back(shorter);
                next.given[list.key] = value;
                next.labels.push_back(fmt::format("{} = {}", list.key, value));
            }
        }
        all = std::move(longer);
    }
    return all;
}

std::string labelled(const std::string& name, std::span<const std::string> labels)
{
    return labels.empty() ? name : fmt::format("{} ({})", name, join(labels, ", "));
}

/// A user cannot leave out what a preset gives, so what their own keys make needless is left out for them.
WorkloadSettings resolve(const Recipe& recipe, SettingTexts given)
{
    while (true) {
        try {
            return shrunk(*recipe.kind, given, recipe.fromPreset ? recipe.own : Keys());
        } catch (const NeedlessSetting& error) {
            if (!recipe.inherited.contains(error.key()) || given.erase(error.key()) == 0) {
                throw;
            }
        }
    }
}

std::optional<std::string> needlessKeyOf(const Recipe& recipe)
{
    try {
        for (const Combination& combination : combinationsOf(recipe)) {
            resolve(recipe, combination.given);
        }
    } catch (const NeedlessSetting& error) {
        return error.key();
    } catch (const SettingError&) {
        return std::nullopt;
    }
    return std::nullopt;
}

/// A key beside a suite passes over the members on which it has no effect, so long as another member takes it.
void passOverMembers(std::vector<Recipe>& recipes)
{
    for (Recipe& recipe : recipes) {
        while (const std::optional<std::string> key = recipes.size() > 1 ? needlessKeyOf(recipe) : std::nullopt) {
            const auto takesIt = [&](const Recipe& member) { return member.own.contains(*key); };
            if (!takesIt(recipe) || std::ranges::count_if(recipes, takesIt) == 1) {
                break;
            }
            recipe.forget(*key);
        }
    }
}

WorkloadSettings settingsOf(const Section& section, const Recipe& recipe, const Combination& combination)
{
    try {
        return withOwnDuration(resolve(recipe, combination.given));
    } catch (const SettingError& error) {
        const std::string labels = join(combination.labels, ", ");
        const std::string where =
            recipe.fromPreset ? "in " + labelled(recipe.name, combination.labels) : "at " + labels;
        section.fail(recipe.fromPreset && !section.has(error.key()) ? "preset" : error.key(),
                     error.what() + (labels.empty() && !recipe.fromPreset ? "" : fmt::format(" (This is {}.)", where)));
    }
}

std::vector<std::string_view> withSearchKeys(std::vector<std::string_view> keys)
{
    for (const Setting& setting : searchSettings()) {
        keys.push_back(setting.name);
    }
    return keys;
}

bool hasGpus(const Recipe& recipe)
{
    return recipe.kind->name == "training";
}

std::optional<SearchGoal> readSearch(const Section& section, std::span<const Recipe> recipes)
{
    const auto given =
        std::ranges::find_if(searchSettings(), [&](const Setting& each) { return section.has(each.name); });
    if (given == searchSettings().end()) {
        return std::nullopt;
    }
    if (std::ranges::none_of(recipes, hasGpus)) {
        section.fail(given->name, "search: it looks for a number of GPUs, which only a training workload has. Leave it "
                                  "out, or give this workload a list of values to sweep.");
    }
    if (section.has("gpus")) {
        section.fail("gpus", "gpus: the search chooses it. Leave it out; search = { most = 64 } sets the most to try.");
    }
    return SearchGoal{.busy = section.number(searchSettings()[0]),
                      .most = static_cast<std::uint64_t>(section.number(searchSettings()[1]))};
}

/// Each combination of listed values is a search of its own.
std::vector<NamedWorkload> searchesOf(const Section& section, Recipe recipe, const SearchGoal& goal)
{
    recipe.forget("gpus");
    recipe.fixed["gpus"] = std::to_string(goal.most);
    std::vector<NamedWorkload> searches;
    for (const Combination& combination : combinationsOf(recipe)) {
        searches.push_back({.name = labelled(recipe.name, combination.labels),
                            .settings = settingsOf(section, recipe, combination),
                            .search = goal});
    }
    return searches;
}

std::vector<NamedWorkload> workloadsOf(const Section& section, Recipe recipe)
{
    const std::shared_ptr<const PlannedTrace> trace = readTraceOf(section, recipe);
    chooseSweptList(recipe.lists);
    std::vector<NamedWorkload> workloads;
    for (const Combination& combination : combinationsOf(recipe)) {
        const std::span<const std::string> labels = combination.labels;
        workloads.push_back({.name = labelled(recipe.name, labels),
                             .settings = settingsOf(section, recipe, combination),
                             .sweepName = labels.empty() ? "" : labelled(recipe.name, labels.first(labels.size() - 1)),
                             .sweptKey = labels.empty() ? "" : recipe.lists.back().key,
                             .trace = trace});
    }
    return workloads;
}

void claimNames(const Section& section, const std::string& name, std::span<const NamedWorkload> workloads,
                UniqueNames& names)
{
    std::set<std::string> taken{name};
    for (const NamedWorkload& workload : workloads) {
        taken.insert({workload.name, workload.sweepName.empty() ? name : workload.sweepName});
    }
    for (const std::string& each : taken) {
        names.add(each, section);
    }
}

void requireShrinking(const Section& section, std::span<const NamedWorkload> workloads)
{
    const auto isShrunk = [](const NamedWorkload& workload) { return workload.settings.isSet("shrink"); };
    if (section.has("shrink") && section.texts("shrink") != std::vector<std::string>{"1"} &&
        std::ranges::none_of(workloads, isShrunk)) {
        section.fail("shrink", "shrink: it has nothing to divide, as every amount is given beside the preset or is as "
                               "small as it can be. Leave shrink out.");
    }
}

} // namespace

std::vector<NamedWorkload> readWorkloads(const std::vector<Section>& sections, std::vector<const Section*>* origins)
{
    std::vector<NamedWorkload> workloads;
    UniqueNames names("name", "Give each workload its own name.");
    const auto noteOrigin = [&](const Section& table) {
        if (origins != nullptr) {
            origins->resize(workloads.size(), &table);
        }
    };
    for (const Section& table : sections) {
        if (table.has("mix")) {
            requireRoom(table, {}, workloads.size());
            NamedWorkload mix = readMix(table, workloads);
            claimNames(table, mix.name, mix.members, names);
            workloads.push_back(std::move(mix));
            noteOrigin(table);
            continue;
        }
        const Section section = table.withDottedKeys(withSearchKeys(workloadKeys()));
        const std::size_t first = workloads.size();
        std::vector<Recipe> recipes = readRecipes(section, presets(), withSearchKeys({}));
        passOverMembers(recipes);
        const std::optional<SearchGoal> goal = readSearch(section, recipes);
        for (const Recipe& recipe : recipes) {
            requireRoom(section, recipe, workloads.size());
            const std::vector<NamedWorkload> made =
                goal && hasGpus(recipe) ? searchesOf(section, recipe, *goal) : workloadsOf(section, recipe);
            claimNames(section, recipe.name, made, names);
            workloads.insert(workloads.end(), made.begin(), made.end());
        }
        requireShrinking(section, std::span(workloads).subspan(first));
        noteOrigin(table);
    }
    return workloads;
}

} // namespace fg

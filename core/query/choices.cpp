#include "core/query/choices.h"

#include "core/analysis/result.h"
#include "core/record/imported.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

std::string withVariant(const std::string& name, const std::string& variant)
{
    return variant.empty() ? name : fmt::format("{} ({})", name, variant);
}

} // namespace

Choice choiceOf(const MatchedSet& set)
{
    return {.key = set.key,
            .workload = withVariant(set.workload, set.variant),
            .scale = set.scale,
            .nodes = knownNodeCount(set.sample()).value_or(0),
            .gpus = gpuCount(set.sample()) > 0};
}

Choice choiceOf(const SweptSets& swept)
{
    Choice choice = choiceOf(*swept.values.front().set);
    choice.key = swept.key;
    choice.workload = fmt::format("{}, by {}", withVariant(swept.sweep.name, swept.variant), swept.sweep.key);
    choice.scale = swept.scale;
    choice.sweptKey = swept.sweep.key;
    for (const SweptSets::Value& value : swept.values) {
        choice.values.push_back({value.text, value.set->key});
    }
    return choice;
}

Choice choiceOf(const SearchSets& search)
{
    Choice choice = choiceOf(search.summary);
    choice.workload += ", search";
    choice.sweptKey = "gpus";
    choice.isSearch = true;
    for (const auto& [gpus, set] : search.trials) {
        choice.values.push_back({std::to_string(gpus), set.key});
    }
    return choice;
}

std::vector<Choice> choicesAmong(std::span<const MatchedSet> sets)
{
    const std::vector<SweptSets> sweeps = findSweeps(sets);
    std::multimap<const MatchedSet*, const SweptSets*> sweepsOf;
    for (const SweptSets& swept : sweeps) {
        for (const SweptSets::Value& value : swept.values) {
            sweepsOf.emplace(value.set, &swept);
        }
    }
    std::vector<Choice> choices;
    std::set<const SweptSets*> listed;
    for (const MatchedSet& set : sets) {
        const auto [first, last] = sweepsOf.equal_range(&set);
        if (first == last || sweptRunsOf(set).empty()) {
            choices.push_back(choiceOf(set));
            continue;
        }
        for (auto each = first; each != last; ++each) {
            if (listed.insert(each->second).second) {
                choices.push_back(choiceOf(*each->second));
            }
        }
    }
    return choices;
}

} // namespace fg

#include "core/decision/setting_lines.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/record/scenario_runs.h"
#include "core/report/sections.h"

#include <fmt/core.h>

#include <algorithm>

// The plan's own text is never printed: its comments, commands and terms can hold anything, prices too.
namespace fg {
namespace {

/// One line of a plan, or several that differ in one setting.
struct Recipe {
    std::string name;
    std::vector<std::string> lines;
    std::vector<std::string> scales;
    std::size_t repeats = 0;
};

void addRecipe(std::vector<Recipe>& recipes, const std::string& name, const std::vector<std::string>& lines,
               const MatchedSet& set)
{
    const auto same =
        std::ranges::find_if(recipes, [&](const Recipe& each) { return each.name == name && each.lines == lines; });
    Recipe& recipe = same != recipes.end() ? *same : recipes.emplace_back(Recipe{name, lines});
    addOnce(recipe.scales, fmt::format("{} ({})", set.scale, set.sample().nodes.size()));
    for (const Entry& entry : set.entries) {
        recipe.repeats = std::max(recipe.repeats, entry.runs.size());
    }
}

/// With this line in place of the key's own.
std::vector<std::string> linesWith(const Run& run, const std::string& key, const std::string& line)
{
    std::vector<std::string> lines = settingLines(run.lead());
    std::erase_if(lines, [&](const std::string& each) { return each.starts_with(key + " = "); });
    lines.push_back(line);
    return lines;
}

/// Several to a line, as a renderer may break code anywhere.
std::string packed(std::span<const std::string> settings)
{
    constexpr std::size_t width = 56;
    std::vector<std::string> lines;
    for (const std::string& setting : settings) {
        if (lines.empty() || lines.back().size() + setting.size() > width) {
            lines.push_back(setting);
        } else {
            lines.back() += ", " + setting;
        }
    }
    return join(lines, ",\n");
}

std::vector<Recipe> recipesIn(const Material& material)
{
    const Snapshot& snapshot = material.snapshot;
    std::vector<Recipe> recipes;
    for (const Subject& subject : material.subjects) {
        for (auto each = subject.matchups.rbegin(); each != subject.matchups.rend(); ++each) {
            addRecipe(recipes, subject.name, settingLines(each->sample().lead()), *each->set);
        }
    }
    for (const MatchedSet& set : snapshot.sets) {
        if (inScenario(set.sample()) && scenarioFact(set.sample(), fact::scenarioPart) != fact::partAlone) {
            addRecipe(recipes, set.workload, settingLines(set.sample().lead()), set);
        }
    }
    for (const SweepView& sweep : material.sweeps) {
        const MatchedSet& set = *std::ranges::find(snapshot.sets, sweep.choice.values.front().key, &MatchedSet::key);
        std::vector<std::string> values;
        std::ranges::transform(sweep.figure.values, std::back_inserter(values), literalOf);
        const std::string& key = sweep.figure.key;
        addRecipe(recipes, sweep.name, linesWith(set.sample(), key, fmt::format("{} = [{}]", key, join(values, ", "))),
                  set);
    }
    for (const SearchSets& search : snapshot.searches) {
        addRecipe(recipes, search.summary.workload,
                  linesWith(search.summary.sample(), "gpus", fmt::format("search.busy = {:g}", search.busy)),
                  search.summary);
    }
    return recipes;
}

} // namespace

Topic rerunSection(const Material& material)
{
    doc::Table table{.title = "Each workload's settings",
                     .columns = {{"Workload"},
                                 {"Scales (nodes)"},
                                 {"Settings that are not at their defaults", doc::Column::Kind::Code}}};
    for (const Recipe& recipe : recipesIn(material)) {
        table.rows.push_back({{{.text = recipe.name},
                               {.text = join(recipe.scales, "\n"), .note = plural(recipe.repeats, "repeat")},
                               {.text = packed(recipe.lines)}},
                              true});
    }
    if (table.rows.empty()) {
        return {};
    }
    if (std::ranges::any_of(material.snapshot.runs,
                            [](const Run& run) { return run.streams.size() > 1 && !inScenario(run); })) {
        table.caption = R"(A name such as "busy day: loader" is a member of a mix, whose members run at once.)";
    }
    if (std::ranges::any_of(material.snapshot.runs, inScenario)) {
        table.caption += table.caption.empty() ? "" : " ";
        table.caption +=
            "A name that ends in brackets is a workload of the [[scenario]] that they name. Its own keys, such as the "
            "fault or the neighbour's nodes, are not given here: take them from the evaluation's plan.";
    }
    return {
        .blocks = {doc::Text{"The evaluation keeps its plan: open it in feedgauge, and choose Run again. Without it, "
                             "write a plan with your own nodes and paths, and a [[workload]] table for each row below. "
                             "Then:"},
                   doc::Text{"feedgauge check plan.toml\nfeedgauge run plan.toml --store again.feedgauge\n"
                             "feedgauge report again.feedgauge -o again.pdf",
                             doc::Text::Style::Code},
                   table}};
}

} // namespace fg

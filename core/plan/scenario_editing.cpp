#include "core/plan/scenario_editing.h"

#include "core/measure/text.h"
#include "core/plan/editing.h"

#include <fmt/core.h>

#include <set>

namespace fg {
namespace {

std::string freeName(const Outline& outline, std::string_view usual)
{
    std::set<std::string> taken;
    for (const OutlineTable& table : outline.tables) {
        if (table.ref.name == "scenario") {
            const ReadyScenario* ready = readyScenarioNamed(table.text("preset"));
            const std::string byDefault = ready != nullptr ? std::string(ready->name) : table.text("kind");
            taken.insert(lowerCase(table.text("name").empty() ? byDefault : table.text("name")));
        }
    }
    std::string name(usual);
    for (int number = 2; taken.contains(name); ++number) {
        name = fmt::format("{} {}", usual, number);
    }
    return name;
}

} // namespace

std::vector<std::string> workloadsForScenarios(const Plan& plan)
{
    std::vector<std::string> names;
    for (const NamedWorkload& each : plan.workloads) {
        if (!each.scenario && !each.search && each.members.empty() && !each.settings.isOn("until_steady")) {
            names.push_back(each.name);
        }
    }
    return names;
}

std::string withScenario(std::string_view text, const ReadyScenario& ready)
{
    const Outline outline = outlineOf(text);
    std::vector<std::string> lines{fmt::format("# {}", ready.question),
                                   "name = " + tomlString(freeName(outline, ready.name)),
                                   "preset = " + tomlString(ready.preset)};
    const std::string shrink = outline.table({"workload"}).text("shrink");
    if (shrink.find_first_not_of("0123456789") == std::string::npos && !shrink.empty() && shrink[0] != '0') {
        lines.push_back("shrink = " + shrink);
    }
    return withTable(text, "scenario", lines);
}

std::string withScenario(std::string_view text, std::string_view kind, const std::vector<std::string>& workloads)
{
    std::vector<std::string> lines{"name = " + tomlString(freeName(outlineOf(text), kind)),
                                   "kind = " + tomlString(kind),
                                   "workload = " + tomlString(workloads.empty() ? "" : workloads.front())};
    if (kind == "interference") {
        lines.push_back("beside = " + tomlString(workloads.empty() ? "" : workloads.back()));
    }
    return withTable(text, "scenario", lines);
}

} // namespace fg

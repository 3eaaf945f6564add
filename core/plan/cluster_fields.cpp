#include "core/plan/cluster_fields.h"

#include "core/measure/text.h"
#include "core/plan/fault_reader.h"
#include "core/plan/field_parts.h"
#include "core/plan/reach_reader.h"
#include "core/plan/ready_scenarios.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

std::vector<Field> allReachFields()
{
    return {labelled("Reach by", textField("by", "ssh",
                                           "The built-in ssh, your own for certificates, srun inside a job, or any "
                                           "other launcher.",
                                           {waysToReach().begin(), waysToReach().end()})),
            labelled("Slurm job", textField("job", "the one that feedgauge is in", "The allocation's number.")),
            labelled("Launch from", textField("via", "this machine", "An ssh host that runs the launcher.")),
            labelled("Launcher", textField("command", "like kubectl exec -i {host} --",
                                           "Runs the words after it on {host}. You are asked to allow it."))};
}

/// One field for its name, or one for each key where it is a table of its own.
void addWorkload(std::vector<Field>& fields, const OutlineTable& scenario, Field named)
{
    const std::size_t before = fields.size();
    for (const OutlineEntry& entry : scenario.entries) {
        if (entry.key.starts_with(named.key + ".")) {
            // The whole key would not fit a label.
            const std::string own = replaceAll(entry.key.substr(named.key.size() + 1), "_", " ");
            fields.push_back(fields.size() == before
                                 ? textField(entry.key, "", "This workload runs only in this scenario.")
                                 : labelled("· " + own, textField(entry.key, "", "")));
        }
    }
    if (fields.size() == before) {
        fields.push_back(std::move(named));
    }
}

Field workloadField(std::string_view key, ReadyScenario::Workload ready, std::string help,
                    const std::vector<std::string>& workloads)
{
    return textField(key, ready.preset.empty() ? "one of the plan's" : fmt::format("its own {}", ready.name),
                     std::move(help), workloads);
}

void addFault(std::vector<Field>& fields, const OutlineTable& scenario)
{
    std::ranges::transform(faultSettings(), std::back_inserter(fields), settingField);
    if (scenario.find("inject") != nullptr) {
        fields.push_back(textField("inject", "manual",
                                   "You make the fault, on a countdown. Empty this to give an interface or commands.",
                                   {"manual"}));
        return;
    }
    fields.insert(
        fields.end(),
        {labelled("Interface", textField("inject.interface", "none: by hand, on a countdown",
                                         "A network interface to take down. It needs root on the node.")),
         labelled("Start command", asMinor(textField("inject.start", "none", "Or a command that makes the fault."))),
         labelled("Stop command", asMinor(textField("inject.stop", "none", "The command that undoes it."))),
         labelled("On node", textField("inject.host", "the run's first", "Where the fault is made and undone."))});
    const auto isGiven = [](const OutlineEntry& entry) { return entry.key.starts_with("inject."); };
    fields.back().isMinor = std::ranges::none_of(scenario.entries, isGiven);
}

std::vector<Field> openingFields(const ReadyScenario& ready, const std::string& kind)
{
    std::vector<Field> fields{
        textField("name", ready.name.empty() ? kind : std::string(ready.name), "What results call it."),
        textField("preset", "none", ready.help.empty() ? "A ready-made scenario." : std::string(ready.help)),
        textField("kind", ready.preset.empty() ? "" : kind, "Beside another workload, or through a fault.",
                  {"interference", "failure"})};
    for (const ReadyScenario& each : readyScenarios()) {
        fields[1].choices.emplace_back(each.preset);
    }
    fields[ready.preset.empty() ? 1 : 2].isMinor = true;
    return fields;
}

} // namespace

std::vector<Field> reachFields(const OutlineTable& reach)
{
    const std::string by = lowerCase(reach.text("by"));
    std::vector<Field> fields = allReachFields();
    std::erase_if(fields, [&](const Field& field) {
        return (field.key == "job" && by != "slurm") || (field.key == "command" && by != "command") ||
               (field.key == "via" && by != "slurm" && by != "command");
    });
    return fields;
}

std::vector<Field> ownReachFields()
{
    std::vector<Field> fields = allReachFields();
    for (Field& field : fields) {
        field.key = "reach." + field.key;
        field.placeholder = "as for all nodes";
        field.isMinor = true;
    }
    return fields;
}

std::vector<Field> scenarioFields(const OutlineTable& scenario, const std::vector<std::string>& workloads)
{
    const ReadyScenario* preset = readyScenarioNamed(scenario.text("preset"));
    const ReadyScenario ready = preset != nullptr ? *preset : ReadyScenario{};
    const std::string kind = preset != nullptr ? std::string(ready.kind()) : lowerCase(scenario.text("kind"));
    std::vector<Field> fields = openingFields(ready, kind);
    addWorkload(fields, scenario, workloadField("workload", ready.workload, "What is measured.", workloads));
    if (kind == "failure") {
        addFault(fields, scenario);
    } else {
        addWorkload(fields, scenario,
                    workloadField("beside", ready.beside, "What runs beside it, in every other run.", workloads));
        fields.push_back(textField("beside_nodes", ready.splitsNodes ? "half" : "all",
                                   "Another tenant's nodes, like gpu[05-08]. The workload has the rest.",
                                   {"half", "all"}));
    }
    fields.insert(fields.end(),
                  {textField("scale", "the plan's largest", "Or a number of nodes.", {"node", "rack", "slice"}),
                   asMinor(textField("warmup", "the workload's", "Load before the measurement.")),
                   asMinor(textField("duration", "the workload's",
                                     kind == "failure" ? "The measured time. It is lengthened to hold the recovery."
                                                       : "The measured time, for both workloads."))});
    if (preset != nullptr) {
        fields.push_back(textField("shrink", "1", "Divides the data of its own workloads, to fit a small lab."));
    }
    return fields;
}

} // namespace fg

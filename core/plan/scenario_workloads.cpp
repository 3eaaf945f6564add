#include "core/plan/scenario_workloads.h"

#include "core/measure/text.h"
#include "core/plan/workloads.h"
#include "core/settings/trace.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

std::vector<NamedWorkload> namedInPlan(const Section& scenario, std::string_view key, const Plan& plan)
{
    const std::string name = scenario.text(key).value_or("");
    const std::string wanted = lowerCase(name);
    std::vector<NamedWorkload> parts;
    std::vector<std::string_view> names;
    for (const NamedWorkload& workload : plan.workloads) {
        if (workload.scenario) {
            continue;
        }
        const std::string own = lowerCase(workload.name);
        if (own == wanted) {
            return {workload};
        }
        if (own.starts_with(wanted + ": ") || (!workload.sweptKey.empty() && own.starts_with(wanted + " ("))) {
            parts.push_back(workload);
        }
        names.emplace_back(workload.name);
    }
    if (parts.empty()) {
        scenario.fail(key, fmt::format("{0}: {1} is not a workload of this plan.{2} Give it a [[workload]], or write "
                                       "it here, like {0} = {{ preset = \"random-read-4k\" }}.",
                                       key, quote(name),
                                       names.empty() ? "" : " The nearest is " + quote(nearest(name, names)) + "."));
    }
    return parts;
}

std::vector<NamedWorkload> readyMade(const Section& scenario, const Plan& plan, ReadyScenario::Workload ready)
{
    const PlanSource source(plan.text, "");
    const toml::table table{
        {"name", ready.name}, {"preset", ready.preset}, {"shrink", scenario.text("shrink").value_or("1")}};
    try {
        return readWorkloads({Section(source, table, "[[scenario]]")});
    } catch (const PlanError& error) {
        scenario.fail(scenario.has("shrink") ? "shrink" : "preset", error.cause());
    }
}

std::vector<NamedWorkload> workloadsUnder(const Section& scenario, std::string_view key, const Plan& plan,
                                          ReadyScenario::Workload ready)
{
    if (const std::optional<Section> own = scenario.isTable(key) ? scenario.table(key) : std::nullopt) {
        return readWorkloads({*own});
    }
    if (!scenario.text(key).value_or("").empty()) {
        return namedInPlan(scenario, key, plan);
    }
    if (ready.preset.empty()) {
        scenario.fail(key, fmt::format("this [[scenario]] has no {0}. Name one of the plan's, like: {0} = \"{1}\"", key,
                                       key == "beside" ? "bulk writes" : "small reads"));
    }
    return readyMade(scenario, plan, ready);
}

/// Empty if it will do.
std::string objectionTo(const NamedWorkload& workload)
{
    if (workload.search) {
        return "is a search, and a scenario needs one fixed load. Give it a copy with a number of gpus.";
    }
    if (!workload.members.empty()) {
        return "is a mix, and a scenario needs a single workload. Name one of its members.";
    }
    if (replaysOnce(workload.settings)) {
        return "replays its trace once, and a scenario needs load for a known time. Give it a copy with loop = true.";
    }
    return workload.settings.isOn("until_steady")
               ? "runs until it is steady, and a scenario must know when its warm-up ends. Give it a copy without "
                 "until_steady, and with a long warmup."
               : "";
}

} // namespace

NamedWorkload readScenarioWorkload(const Section& scenario, std::string_view key, const Plan& plan,
                                   ReadyScenario::Workload ready)
{
    const std::vector<NamedWorkload> found = workloadsUnder(scenario, key, plan, ready);
    const NamedWorkload& first = found.front();
    if (found.size() > 1) {
        scenario.fail(key, fmt::format("{}: it is a sweep or a suite of {}, and a scenario needs one. Name one of "
                                       "them, like {}.",
                                       key, plural(found.size(), "workload"), quote(first.name)));
    }
    if (const std::string objection = objectionTo(first); !objection.empty()) {
        scenario.fail(key, fmt::format("{}: {} {}", key, quote(first.name), objection));
    }
    return {.name = first.name, .settings = first.settings, .trace = first.trace};
}

WorkloadSettings withChanges(const Section& scenario, std::string_view key, const NamedWorkload& workload,
                             SettingTexts changes)
{
    changes.merge(workload.settings.texts());
    try {
        return {workload.settings.kind().name, changes};
    } catch (const SettingError& error) {
        scenario.fail(scenario.has(error.key()) ? error.key() : std::string(key),
                      fmt::format("{} (This is {} in the scenario, which sets its warmup and duration{}.)",
                                  error.what(), quote(workload.name),
                                  isOneCheckpoint(workload.settings) ? " and makes it recur" : ""));
    }
}

bool isOneCheckpoint(const WorkloadSettings& settings)
{
    return settings.kind().name == "checkpoint" && !settings.isSet("every");
}

} // namespace fg

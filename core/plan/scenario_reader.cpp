#include "core/plan/scenario_reader.h"

#include "core/measure/units.h"
#include "core/plan/fault_reader.h"
#include "core/plan/scale_reader.h"
#include "core/plan/scenario_workloads.h"
#include "core/plan/tenants.h"
#include "core/plan/unique_names.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr auto scenarioKeys =
    std::to_array<std::string_view>({"name", "kind", "preset", "workload", "scale", "warmup", "duration", "shrink",
                                     "beside", "beside_nodes", "at", "lasts", "inject", "recover_within"});
constexpr auto interferenceKeys = std::span(scenarioKeys).subspan(8, 2);
constexpr auto failureKeys = std::span(scenarioKeys).last(4);
constexpr std::int64_t checkpointsInARun = 4;

/// What both kinds have.
struct Outset {
    std::string name;
    ReadyScenario ready;
    Scale scale;
    NamedWorkload measured;
};

ReadyScenario readPreset(const Section& section)
{
    const std::string name = section.text("preset").value_or("");
    if (const ReadyScenario* ready = readyScenarioNamed(name)) {
        return *ready;
    }
    if (!name.empty()) {
        std::vector<std::string> names;
        for (const ReadyScenario& ready : readyScenarios()) {
            names.emplace_back(ready.preset);
        }
        section.fail("preset", fmt::format("preset: {} is not a ready-made scenario. Use one of: {}.", quote(name),
                                           join(names, ", ")));
    }
    return {};
}

bool readsAsFailure(const Section& section, const ReadyScenario& ready)
{
    const bool own = ready.preset.empty() || section.has("kind");
    const std::string kind = own ? lowerCase(section.required("kind", "interference")) : std::string(ready.kind());
    if (kind != "interference" && kind != "failure") {
        section.fail("kind", fmt::format("kind: {} is not a kind of scenario. Use \"interference\" or \"failure\".",
                                         quote(kind)));
    }
    if (!ready.preset.empty() && kind != ready.kind()) {
        section.fail("kind", fmt::format("kind: {} is of the kind \"{}\", which cannot change. Leave kind out.",
                                         ready.preset, ready.kind()));
    }
    using Keys = std::span<const std::string_view>;
    for (const std::string_view key : kind == "failure" ? Keys(interferenceKeys) : Keys(failureKeys)) {
        if (section.has(key)) {
            section.fail(key, fmt::format("{0}: it has no effect with kind = \"{1}\". Leave {0} out, or give it a "
                                          "[[scenario]] of the other kind.",
                                          key, kind));
        }
    }
    return kind == "failure";
}

Scale scaleOf(const Section& section, const Plan& plan)
{
    const std::string text = section.text("scale").value_or("");
    const Scale scale = text.empty() ? largestScale(plan) : readScale(section, "scale", text, plan);
    if (scale.kind == Scale::Kind::Each) {
        section.fail("scale", "scale: a scenario runs at one scale, and \"each\" is one for every node. Use \"node\", "
                              "\"rack\", \"slice\" or a number of nodes.");
    }
    return scale;
}

NamedWorkload readMeasured(const Section& section, const Plan& plan, const ReadyScenario& ready)
{
    NamedWorkload workload = readScenarioWorkload(section, "workload", plan, ready.workload);
    if (isOneCheckpoint(workload.settings)) {
        section.fail("workload", fmt::format("workload: {} is a single checkpoint, so nobody knows how long it will "
                                             "run. Make it repeat: give it every and a duration.",
                                             quote(workload.name)));
    }
    SettingTexts times;
    for (const char* key : {"warmup", "duration"}) {
        if (const std::optional<std::string> text = section.text(key)) {
            times[key] = *text;
        }
    }
    workload.settings = withChanges(section, "workload", workload, times);
    return workload;
}

void requireShrinking(const Section& section, const ReadyScenario& ready)
{
    const bool bringsOne = (!ready.workload.preset.empty() && !section.has("workload")) ||
                           (!ready.beside.preset.empty() && !section.has("beside"));
    if (section.has("shrink") && !bringsOne) {
        section.fail("shrink", "shrink: it divides only the workloads that a preset brings, and this scenario names "
                               "its own. Give it to them, or leave it out.");
    }
}

NamedWorkload readNeighbour(const Section& section, const Plan& plan, const Outset& outset)
{
    NamedWorkload neighbour = readScenarioWorkload(section, "beside", plan, outset.ready.beside);
    const Duration duration = outset.measured.settings.time("duration");
    SettingTexts times{{"warmup", spell(outset.measured.settings.time("warmup"))}, {"duration", spell(duration)}};
    const WorkloadSettings& own = neighbour.settings;
    if (isOneCheckpoint(own) || (own.kind().name == "checkpoint" && own.time("every") >= duration)) {
        // A single one could be over before the other had warmed up.
        times["every"] = spell(duration / checkpointsInARun / 1ms * Duration(1ms));
    }
    neighbour.settings = withChanges(section, "beside", neighbour, times);
    return neighbour;
}

std::vector<NamedWorkload> readInterference(const Section& section, const Plan& plan, const Outset& outset)
{
    const auto& [name, ready, scale, measured] = outset;
    const NamedWorkload neighbour = readNeighbour(section, plan, outset);
    ScenarioPart part{.name = name,
                      .workload = measured.name,
                      .beside = neighbour.name,
                      .besideNodes = readBesideNodes(section, plan, scale, ready.splitsNodes)};
    const std::string split = lowerCase(join(section.texts("beside_nodes"), ""));
    const bool halved = !part.besideNodes.empty() && (split.empty() || split == "half");
    part.conditions =
        fmt::format("{} on {}", neighbour.fingerprint(), halved ? "half" : std::to_string(part.besideNodes.size()));
    NamedWorkload alone{.name = fmt::format("{} ({}, alone)", measured.name, name),
                        .settings = measured.settings,
                        .scenario = part,
                        .scale = scale,
                        .trace = measured.trace};
    part.kind = ScenarioPart::Kind::Beside;
    NamedWorkload together{.name = fmt::format("{} ({})", measured.name, name),
                           .settings = measured.settings,
                           .scenario = part,
                           .scale = scale};
    const bool sameName = lowerCase(neighbour.name) == lowerCase(measured.name);
    together.members = {{.name = together.name, .settings = measured.settings, .trace = measured.trace},
                        {.name = fmt::format("{} ({}{})", neighbour.name, name, sameName ? ", beside" : ""),
                         .settings = neighbour.settings,
                         .trace = neighbour.trace}};
    return {std::move(alone), std::move(together)};
}

/// A client's link that carries none of a candidate's load would pass for a perfect failover.
void requireStruckNodeInRun(const Section& section, const Plan& plan, const PlannedFault& fault, Scale scale)
{
    if (fault.by != PlannedFault::By::Interface || !fault.host || plan.nodes[*fault.host].role == Role::Storage) {
        return;
    }
    for (std::size_t candidate = 0; candidate < plan.candidates.size(); ++candidate) {
        if (!std::ranges::binary_search(plan.nodesAt(scale, candidate), *fault.host)) {
            section.fail("inject",
                         fmt::format("inject: {} runs nothing on {} at the scale {}, so losing its link would show "
                                     "nothing. Name a node that does, or leave host out for each run's first.",
                                     quote(plan.nodes[*fault.host].host), quote(plan.candidates[candidate].name),
                                     quote(nameOf(scale))));
        }
    }
}

std::vector<NamedWorkload> readFailure(const Section& section, const Plan& plan, const Outset& outset)
{
    const auto& [name, ready, scale, measured] = outset;
    const PlannedFault fault = readFault(section, plan);
    requireStruckNodeInRun(section, plan, fault, scale);
    const Duration duration = std::max(measured.settings.time("duration"), durationFor(fault, plan.interval));
    const std::string conditions = fmt::format("{} {} {}\n{}\n{}\n{}\n{}", fault.at.count(), fault.lasts.count(),
                                               fault.recoverWithin.value_or(0ns).count(), fault.start, fault.stop,
                                               fault.interface, fault.host ? plan.nodes[*fault.host].host : "");
    return {{.name = fmt::format("{} ({})", measured.name, name),
             .settings = withChanges(section, "workload", measured, {{"duration", spell(duration)}}),
             .scenario = ScenarioPart{.kind = ScenarioPart::Kind::Failure,
                                      .name = name,
                                      .workload = measured.name,
                                      .fault = fault,
                                      .conditions = conditions},
             .scale = scale,
             .trace = measured.trace}};
}

void add(const Section& section, NamedWorkload made, Plan& plan)
{
    for (const NamedWorkload& earlier : plan.workloads) {
        for (const NamedWorkload& stream : made.streams()) {
            if (lowerCase(earlier.name) == lowerCase(stream.name)) {
                section.fail("name", fmt::format("name: this scenario's runs would be called {}, as others already "
                                                 "are. Give it another name.",
                                                 quote(stream.name)));
            }
        }
    }
    if (plan.workloads.size() == mostWorkloads) {
        section.fail("", fmt::format("a plan can have {}, and this scenario makes more. Split the plan; the parts can "
                                     "run into one evaluation.",
                                     plural(mostWorkloads, "workload")));
    }
    plan.workloads.push_back(std::move(made));
}

} // namespace

void readScenarios(const std::vector<Section>& sections, Plan& plan, std::vector<const Section*>& origins)
{
    UniqueNames names("name", "Give each scenario its own name.");
    for (const Section& section : sections) {
        section.allowOnly(scenarioKeys);
        const ReadyScenario ready = readPreset(section);
        const bool isFailure = readsAsFailure(section, ready);
        requireShrinking(section, ready);
        const std::string_view byKind = isFailure ? "failure" : "interference";
        const Outset outset{section.name("name", ready.name.empty() ? byKind : ready.name), ready,
                            scaleOf(section, plan), readMeasured(section, plan, ready)};
        names.add(outset.name, section);
        for (NamedWorkload& made : (isFailure ? readFailure : readInterference)(section, plan, outset)) {
            add(section, std::move(made), plan);
            origins.push_back(&section);
        }
    }
}

} // namespace fg

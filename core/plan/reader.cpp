#include "core/measure/text.h"
#include "core/plan/bucket_reader.h"
#include "core/plan/hosts.h"
#include "core/plan/node_inventory.h"
#include "core/plan/node_names.h"
#include "core/plan/paths.h"
#include "core/plan/plan.h"
#include "core/plan/plan_to_watch.h"
#include "core/plan/reach_reader.h"
#include "core/plan/scale_reader.h"
#include "core/plan/scenario_reader.h"
#include "core/plan/schedule.h"
#include "core/plan/secrets.h"
#include "core/plan/section.h"
#include "core/plan/syntax.h"
#include "core/plan/telemetry_reader.h"
#include "core/plan/term_reader.h"
#include "core/plan/terms.h"
#include "core/plan/trace_reader.h"
#include "core/plan/unique_names.h"
#include "core/plan/workloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr std::size_t longestPath = 2048;

constexpr auto planKeys = std::to_array<std::string_view>(
    {"title", "ssh", "reach", "node", "candidate", "run", "workload", "scenario", "telemetry", "endpoint"});
constexpr auto sshKeys = std::to_array<std::string_view>({"config"});
constexpr auto nodeKeys =
    std::to_array<std::string_view>({"host", "inventory", "group", "addresses", "rack", "role", "scratch", "reach"});
constexpr auto candidateKeys = std::to_array<std::string_view>({"name", "path", "disposable", "clients", "servers"});
constexpr auto runKeys = std::to_array<std::string_view>({"scales", "repeats", "interval"});

/// Runs a parser that knows nothing of lines, and puts the key and its line before any complaint.
template <class Parse>
auto locate(const Section& section, std::string_view key, Parse parse)
{
    try {
        return parse();
    } catch (const BadInput& error) {
        section.fail(key, fmt::format("{}: {}", key, error.what()));
    }
}

std::vector<Section> readList(const PlanSource& source, const Section& top, std::string_view key, std::size_t most,
                              std::string_view example)
{
    std::vector<Section> sections = top.tables(key);
    if (sections.empty()) {
        source.fail(0, fmt::format("the plan has no {0}. Add a heading [[{0}]], and below it {1}.", key, example));
    }
    if (sections.size() > most) {
        sections[most].fail("", fmt::format("a plan can have {}, and this is one more. Split the plan; the parts can "
                                            "run into one evaluation.",
                                            plural(most, key)));
    }
    return sections;
}

std::optional<std::filesystem::path> readSshConfig(const Section& ssh, const std::filesystem::path& planFile)
{
    ssh.allowOnly(sshKeys);
    if (!ssh.has("config")) {
        return std::nullopt;
    }
    const std::string text = ssh.required("config", "ssh_config");
    auto path = locate(ssh, "config", [&] { return localPath(text, planFile); });
    std::error_code error;
    if (const auto status = std::filesystem::status(path, error); error || is_directory(status)) {
        ssh.fail("config", fmt::format("config: cannot use {}: {}. Correct the path, or leave the key out to use "
                                       "~/.ssh/config.",
                                       path.string(), error ? error.message() : "it is a folder"));
    }
    return path;
}

Role readRole(const Section& section)
{
    const std::string text = section.text("role").value_or("gpu");
    for (const Role role : {Role::Gpu, Role::Storage, Role::Client}) {
        if (nameOf(role) == lowerCase(text)) {
            return role;
        }
    }
    section.fail("role", fmt::format("role: {} is not a role. Use \"gpu\", \"storage\" or \"client\".", quote(text)));
}

std::vector<Node> readHosts(const Section& section)
{
    const std::vector<std::string> texts = section.texts("host");
    const std::string list = texts.empty() ? section.required("host", "gpu[01-08]") : join(texts, ",");
    const std::vector<std::string> hosts = locate(section, "host", [&] { return expandHosts(list); });
    std::vector<Node> nodes(hosts.size());
    std::ranges::transform(hosts, nodes.begin(), [](const std::string& host) { return Node{.host = host}; });
    return nodes;
}

/// Only a path that this machine alone will use can be relative.
std::string readPath(const Section& section, std::string_view key, std::string_view example, bool allLocal,
                     const std::filesystem::path& planFile)
{
    const std::string text = section.required(key, example);
    if (text.size() > longestPath) {
        section.fail(key, fmt::format("{}: it is longer than {} bytes. Use a shorter one.", key, longestPath));
    }
    if (text.starts_with('/')) {
        return tidyPath(text);
    }
    if (!allLocal) {
        section.fail(key, fmt::format("{}: {} is not absolute, and nodes reached over SSH do not have the plan's "
                                      "folder. Write the whole path as they see it, like \"{}\".",
                                      key, quote(text), example));
    }
    return locate(section, key, [&] { return localPath(text, planFile).string(); });
}

/// Nodes that one command starts alike would be one machine under several names.
void requireOwnCommands(const Section& section, std::span<const Node> nodes, const Reach& reach)
{
    const auto isAlike = [&](const Node& node) { return node.host != "local" && node.reach == reach; };
    if (reach.by == Reach::By::Command && reach.command.find("{host}") == std::string::npos &&
        std::ranges::count_if(nodes, isAlike) > 1) {
        section.fail("reach", fmt::format("the command {} has no {{host}}, so it would reach the same place for "
                                          "several nodes. Write {{host}} where the node's name belongs.",
                                          quote(reach.command)));
    }
}

std::vector<Node> readNodes(const std::vector<Section>& sections, const Reach& common,
                            const std::filesystem::path& planFile)
{
    std::vector<Node> nodes;
    UniqueNames hosts("host", "Name each node once.");
    for (const Section& section : sections) {
        section.allowOnly(nodeKeys);
        const std::string rack = section.name("rack", "");
        const Role role = readRole(section);
        const Reach reach = readReach(section, common);
        const std::string_view key = namesInventory(section) ? "inventory" : "host";
        const std::vector<Node> named = key == "host" ? readHosts(section) : readInventory(section, planFile);
        const bool local = named.size() == 1 && named[0].host == "local";
        const std::string scratch =
            section.has("scratch") ? readPath(section, "scratch", "/local/nvme", local, planFile) : "";
        for (const Node& node : named) {
            hosts.add(node.host, section, key);
            nodes.push_back({node.host, section.has("rack") ? rack : node.rack, section.has("role") ? role : node.role,
                             replaceAll(scratch, "{host}", withoutUser(node.host)), reach});
        }
        requireOwnCommands(section, nodes, reach);
        if (nodes.size() > mostNodes) {
            section.fail(key, fmt::format("{}: this makes {} nodes, and a plan can have {}. Narrow the ranges.", key,
                                          nodes.size(), mostNodes));
        }
    }
    return nodes;
}

std::vector<std::string> readDisposable(const Section& section)
{
    constexpr std::string_view key = "disposable";
    constexpr std::string_view advice = "List the serial numbers of the devices whose data may be destroyed, like "
                                        "disposable = [\"S64HNE0T\"], or leave the key out.";
    if (section.isTruthValue(key)) {
        section.fail(key, fmt::format("disposable: true or false does not say which devices. {}", advice));
    }
    if (section.listLength(key) > mostDisposable) {
        section.fail(key, fmt::format("disposable: a candidate can have {} serial numbers, and this has more. Name "
                                      "only the devices at its path.",
                                      mostDisposable));
    }
    std::vector<std::string> serials = section.texts(key);
    for (std::size_t place = 0; place < serials.size(); ++place) {
        if (serials[place].empty() || serials[place].size() > longestName) {
            section.failItem(key, place,
                             fmt::format("disposable: {} is not a serial number, which has 1 to {} bytes. {}",
                                         quote(serials[place]), longestName, advice));
        }
    }
    return serials;
}

std::vector<std::size_t> readServers(const Section& section, const Plan& plan)
{
    if (section.listLength("servers") == 0) {
        section.fail("servers", "servers: the list is empty. Leave the key out, and this candidate has only the "
                                "storage nodes that no other names as its servers.");
    }
    return readNodeNames(section, "servers", plan.nodes);
}

void readCandidates(const std::vector<Section>& sections, const Section& firstNode,
                    const std::filesystem::path& planFile, Plan& plan)
{
    UniqueNames names("name", "Give each candidate its own name.");
    std::vector<std::string_view> keys(candidateKeys.begin(), candidateKeys.end());
    keys.insert(keys.end(), bucketKeys.begin(), bucketKeys.end());
    for (const Section& section : sections) {
        section.allowOnly(keys);
        Candidate& candidate = plan.candidates.emplace_back();
        candidate.name = section.name("name", section.required("name", "Vendor A"));
        names.add(candidate.name, section);
        candidate.clients = readNodeNames(section, "clients", plan.nodes);
        const std::vector<std::size_t> clients = plan.clientsOf(plan.candidates.size() - 1);
        if (clients.empty()) {
            firstNode.fail("role", fmt::format("no node has the role \"gpu\", so none can run a workload on {}. Add a "
                                               "gpu node, or name that candidate's clients.",
                                               quote(candidate.name)));
        }
        const bool local = clients.size() == 1 && plan.nodes[clients[0]].host == "local";
        if (!readBucket(section, candidate)) {
            candidate.path = readPath(section, "path", "/mnt/vendor-a", local, planFile);
        }
        candidate.servers = readServers(section, plan);
        candidate.disposable = readDisposable(section);
    }
}

std::int64_t readRunSetting(const Section& run, std::string_view key)
{
    return run.number(*std::ranges::find(runSettings(), key, &Setting::name));
}

void readRun(const Section& run, Plan& plan)
{
    run.allowOnly(runKeys);
    plan.scales = readScales(run, plan);
    plan.repeats = static_cast<int>(readRunSetting(run, "repeats"));
    plan.interval = Duration(readRunSetting(run, "interval"));
}

void checkRuns(const Section& run, const Plan& plan)
{
    for (const NamedWorkload& workload : plan.workloads) {
        if (scalesOf(plan, workload).empty()) {
            run.fail("scales", fmt::format("scales: {} would never run, as \"each\" is not for sweeps, searches or "
                                           "mixes. Add another scale, such as \"node\".",
                                           quote(workload.name)));
        }
    }
    if (const std::size_t runs = runCount(plan); runs > mostRuns) {
        const bool each = std::ranges::count(plan.scales, Scale{Scale::Kind::Each}) > 0;
        run.fail("repeats",
                 fmt::format("{}, {}, {} and {} make {} runs, and a plan can have {}. Lower repeats, {}or split "
                             "the plan.",
                             plural(plan.candidates.size(), "candidate"), plural(plan.workloads.size(), "workload"),
                             plural(plan.scales.size(), "scale"), plural(plan.repeats, "repeat"), runs, mostRuns,
                             each ? "leave out \"each\", " : ""));
    }
}

Plan readPlan(std::string_view text, const std::filesystem::path& file, bool needsWork)
{
    const PlanSource source(text, file);
    refuseSecrets(source);
    const toml::table root = parseToml(source);
    const Section top(source, root, "the plan");
    top.allowOnly(withTermTables(planKeys));

    Plan plan;
    plan.text = source.text();
    plan.title = top.name("title", printable(file.stem().string()));
    if (const std::optional<Section> ssh = top.table("ssh")) {
        plan.sshConfig = readSshConfig(*ssh, file);
    }
    const auto nodes = readList(source, top, "node", mostNodes, "host = \"gpu[01-08]\" or host = \"local\"");
    plan.nodes = readNodes(nodes, readReach(top, {}), file);
    const auto candidates = readList(source, top, "candidate", mostCandidates, "a name and a path");
    readCandidates(candidates, nodes[0], file, plan);
    const std::vector<Section> scenarios = top.tables("scenario");
    std::vector<Section> workloads;
    std::vector<const Section*> origins;
    if (top.has("workload") || (needsWork && scenarios.empty())) {
        workloads = readList(source, top, "workload", mostWorkloads,
                             "preset = \"screen\" or kind = \"block\". Only watching your own job needs none");
        plan.workloads = readWorkloads(workloads, &origins);
    }
    const toml::table noKeys;
    const Section run = top.table("run").value_or(Section(source, noKeys, "[run]"));
    readRun(run, plan);
    readScenarios(scenarios, plan, origins);
    noteLeftOut(candidates, origins, plan);
    checkRuns(run, plan);
    requireNodesForTraces(run, plan);
    readTelemetry(top, plan);
    const TermNames names = namesIn(plan);
    readTerms(top, file, &names);
    return plan;
}

} // namespace

std::span<const Setting> runSettings()
{
    using enum SettingType;
    static const auto settings = std::to_array<Setting>({
        {"repeats", Count, "3", "1", "100", "Runs of each candidate, workload and scale. A verdict needs two or more."},
        {"interval", Time, "1s", "100ms", "60s", "The length of a tick: how often each node reports."},
    });
    return settings;
}

Plan parsePlan(std::string_view text, const std::filesystem::path& file)
{
    return readPlan(text, file, true);
}

Plan parsePlanToWatch(std::string_view text, const std::filesystem::path& file)
{
    return readPlan(text, file, false);
}

Plan loadPlanToWatch(const std::filesystem::path& file)
{
    return parsePlanToWatch(readPlanFile(file), file);
}

Plan loadPlan(const std::filesystem::path& file)
{
    return parsePlan(readPlanFile(file), file);
}

} // namespace fg

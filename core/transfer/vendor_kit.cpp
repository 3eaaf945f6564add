#include "core/analysis/decision/claim_workload.h"
#include "core/decision/setting_lines.h"
#include "core/exchange/comments.h"
#include "core/measure/lists.h"
#include "core/measure/version.h"
#include "core/query/disguise.h"
#include "core/settings/bucket.h"
#include "core/store/new_file.h"
#include "core/store/reader.h"
#include "core/transfer/fio_export.h"
#include "core/transfer/fio_job_text.h"
#include "core/transfer/zip_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

// A kit is made from the runs' settings alone. The plan's own text never goes in: it can hold anything.
namespace fg {
namespace {

constexpr std::string_view placeholder = "/mnt/your-storage";
constexpr std::string_view jobName = "workloads.fio";

struct Vendor {
    std::string name = "Your storage";
    /// Empty when it is not known.
    std::string path;
    /// Of a bucket.
    std::vector<std::string> endpoints;
};

Vendor vendorOf(std::span<const Run> runs, const std::optional<std::string>& known, const JobChoice& choice)
{
    Vendor vendor;
    if (!choice.candidate.empty()) {
        vendor.name = known.value_or(printable(replaceAll(choice.candidate, "\n", " "), 45));
    }
    for (const Run& run : runs) {
        const auto isDevice = [](const RunNode& node) { return !node.fact(fact::deviceName).empty(); };
        if (run.candidate == known && run.source == "measured" && run.state == RunState::Complete &&
            std::ranges::none_of(run.nodes, isDevice)) {
            vendor.path = plannedPathOf(run.lead().path);
            vendor.endpoints = endpointsIn(run.lead().path);
        }
    }
    if (isBucketPath(choice.path)) {
        try {
            vendor.path = parseBucketPath(choice.path).text();
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("--path: {}", error.what()));
        }
    } else if (!choice.path.empty()) {
        vendor = {vendor.name, std::filesystem::absolute(choice.path).string()};
    }
    return vendor;
}

const char* obstacleOf(const Repeatable::Member& member, const JobChoice& choice)
{
    // A kind that is not named here may hold a command or the name of a file.
    constexpr auto kinds =
        std::to_array<std::string_view>({"block", "training", "checkpoint", "metadata", "vector", "kvcache"});
    if (std::ranges::count(kinds, member.settings.kind().name) == 0 || member.settings.isSet("source")) {
        return "it needs a command or files of your own";
    }
    return isClaimWorkload(member.name) && !choice.run ? "it has the conditions of a vendor's claim" : nullptr;
}

/// Gives another name to what is called after a rival, a path or a host.
class Names {
public:
    Names(std::span<const std::string> rivals, std::span<const Run> runs) : disguise_(rivals, runs)
    {
        for (const Run& run : runs) {
            for (const RunNode& node : run.nodes) {
                hosts_.insert(
                    {lowerCase(node.host.substr(node.host.find('@') + 1)), lowerCase(node.fact(fact::hostname))});
            }
        }
        std::erase_if(hosts_, [](const std::string& host) { return host.size() < 3 || host == "local"; });
    }

    std::string discreet(const std::string& name)
    {
        const std::string lower = lowerCase(name);
        if (disguise_.words(name) == name && std::ranges::none_of(hosts_, [&](const std::string& host) {
                return lower.find(host) != std::string::npos;
            })) {
            return name;
        }
        return renamed.try_emplace(name, fmt::format("workload {}", renamed.size() + 1)).first->second;
    }

    std::map<std::string, std::string> renamed;

private:
    Disguise disguise_;
    std::set<std::string> hosts_;
};

/// The [[workload]] tables, each once.
class Tables {
public:
    void add(const Repeatable& work)
    {
        std::vector<std::string> members;
        for (const Repeatable::Member& member : work.members) {
            const Stream stream{.kind = std::string(member.settings.kind().name), .settings = member.settings.texts()};
            members.push_back(tomlString(add(member.name, join(settingLines(stream), "\n"))));
        }
        if (members.size() > 1) {
            add(work.name, fmt::format("mix = [{}]", join(members, ", ")));
        }
    }

    std::string text;

private:
    /// One name can stand for several loads: a mix's member may last longer than it does alone.
    std::string add(const std::string& wanted, const std::string& keys)
    {
        std::string name = wanted;
        for (int count = 2; keys_.contains(lowerCase(name)) && keys_[lowerCase(name)] != keys; ++count) {
            name = fmt::format("{} {}", printable(wanted, 45), count);
        }
        if (keys_.emplace(lowerCase(name), keys).second) {
            text += fmt::format("\n[[workload]]\nname = {}\n{}\n", tomlString(name), keys);
        }
        return name;
    }

    std::map<std::string, std::string> keys_;
};

struct Extent {
    /// "slice (8 nodes)".
    std::vector<std::string> scales;
    int repeats = 1;
    bool isShrunk = false;
};

Extent extentOf(std::span<const Repeatable> works)
{
    Extent extent;
    std::set<std::pair<std::size_t, std::string>> scales;
    for (const Repeatable& work : works) {
        extent.isShrunk = extent.isShrunk || work.members.front().settings.isSet("shrink");
        for (const Run* run : work.runs) {
            scales.emplace(run->nodes.size(), run->scale);
            extent.repeats = std::clamp(run->repeat, extent.repeats, 100);
        }
    }
    for (const auto& [nodes, scale] : scales) {
        extent.scales.push_back(fmt::format("{} ({})", scale, plural(nodes, "node")));
    }
    return extent;
}

/// What follows the path of a bucket.
std::string bucketLines(Vendor vendor)
{
    if (!isBucketPath(vendor.path)) {
        return "";
    }
    std::ranges::transform(vendor.endpoints, vendor.endpoints.begin(),
                           [](const std::string& url) { return tomlString(url); });
    return fmt::format(
        "\nendpoint = [{}]    # Its servers, like \"https://s3.example:9000\".\n# Keys come from the usual "
        "AWS variables and files. Put none here: the results keep this plan.",
        join(vendor.endpoints, ", "));
}

std::string planText(std::span<const Repeatable> works, const Vendor& vendor, const Extent& extent)
{
    Tables tables;
    std::ranges::for_each(works, [&](const Repeatable& work) { tables.add(work); });
    return fmt::format(R"(# Set your nodes and your path, and leave the workloads as they are. README.txt has the steps.

[[node]]
host = "local"    # This machine; or names that SSH reaches, like "client[01-08]".
# rack = "r1"
# scratch = "/local/nvme"    # A local disk, for workloads with staging or local_first.

[[candidate]]
name = {}
path = {}

[run]
repeats = {}
{})",
                       tomlString(vendor.name),
                       tomlString(vendor.path.empty() ? placeholder : vendor.path) + bucketLines(vendor),
                       extent.repeats, tables.text);
}

std::string instructions(std::size_t workloads, std::size_t jobs, bool needsPath, const Extent& extent)
{
    std::vector<std::string> lines{"Storage test kit", "================", ""};
    const auto say = [&](const std::string& words, std::initializer_list<std::string> commands = {}) {
        addComment(lines, words, "");
        lines.emplace_back();
        for (const std::string& command : commands) {
            lines.push_back("    " + command);
        }
        if (commands.size() > 0) {
            lines.emplace_back();
        }
    };
    say("We compare storage by the workloads in this kit. Please run them on the system that you offer, from Linux "
        "clients, and change none of their settings: results are compared only when those are equal.");
    say(fmt::format("We measured at these scales, with {} of each: {}. Sizes and rates are for each node.",
                    plural(static_cast<std::size_t>(extent.repeats), "repeat"), listText(extent.scales)));
    lines.insert(lines.end(), {"With feedgauge", "--------------", ""});
    say(fmt::format("This kit was made by {}. In plan.toml, name your clients and the directory where your "
                    "storage is mounted, or your bucket. The first command shows the time and the space that it takes. "
                    "Data is written "
                    "only in folders named feedgauge-* there, which the last command removes.",
                    nameAndVersion()),
        {"feedgauge plan plan.toml", "feedgauge check plan.toml", "feedgauge run plan.toml --store results.feedgauge",
         "feedgauge clean plan.toml"});
    if (jobs > 0) {
        lines.insert(lines.end(), {"Or with fio", "-----------", ""});
        say(fmt::format(
                "{} has {} of them, for one client and fio 3. Its comments say where fio differs. Run it once "
                "for each repeat, each time into a new file. Afterwards, remove the folder feedgauge-fio-* that "
                "it made.",
                jobName, jobs == workloads ? "all" : std::to_string(jobs)),
            {fmt::format("{}fio --output-format=json+ --output=result-1.json {}",
                         needsPath ? fmt::format("{}={} ", pathVariable, placeholder) : "", jobName)});
    }
    lines.insert(lines.end(), {"What to send back", "-----------------", ""});
    say(fmt::format(
        "Send results.feedgauge{} as written, failed runs included. Say which system it was, with its "
        "drives, software version and protection, and give the clients' hardware, network and mount options.",
        jobs > 0 ? ", or fio's result files," : ""));
    return join(lines, "\n");
}

std::vector<Repeatable> workFor(std::span<const Run> runs, const JobChoice& choice, Names& names, Omissions& omissions)
{
    std::vector<Repeatable> works;
    for (Repeatable& work : repeatablesIn(runs, omissions)) {
        const auto hindered = std::ranges::find_if(
            work.members, [&](const Repeatable::Member& member) { return obstacleOf(member, choice) != nullptr; });
        if (hindered != work.members.end()) {
            omissions.add(work.name, obstacleOf(*hindered, choice));
            continue;
        }
        work.name = names.discreet(work.name);
        for (Repeatable::Member& member : work.members) {
            member.name = names.discreet(member.name);
        }
        works.push_back(std::move(work));
    }
    if (works.empty()) {
        throw BadInput(fmt::format("cannot make a kit: a vendor could repeat none of the chosen runs. {}",
                                   joinedIfAny({join(omissions.sentences(), " "), "Run a plan first."}, " ")));
    }
    return works;
}

} // namespace

std::vector<std::string> writeVendorKit(const std::filesystem::path& evaluation, const std::filesystem::path& output,
                                        const JobChoice& choice)
{
    const StoreReader store(evaluation);
    const std::vector<Run> all = store.runs();
    const std::vector<Run> runs = runsOrOne(all, choice.run);
    std::vector<std::string> rivals = store.candidates();
    const std::optional<std::string> known = candidateNamed(rivals, choice.candidate);
    std::erase(rivals, known);
    const Vendor vendor = vendorOf(all, known, choice);

    Names names(rivals, all);
    Omissions omissions;
    const std::vector<Repeatable> works = workFor(runs, choice, names, omissions);
    const Extent extent = extentOf(works);

    const bool namesPath = fitsJobFile(vendor.path) && vendor.path.find("{host}") == std::string::npos;
    FioJobText job(runs.front().uuid);
    Omissions notInFio;
    for (const Repeatable& work : works) {
        if (!isBucketPath(vendor.path)) {
            job.add(work, {.path = namesPath ? vendor.path : ""}, notInFio);
        }
    }
    std::vector<ZipEntry> entries{{"README.txt", instructions(works.size(), job.workloads(), !namesPath, extent)},
                                  {"plan.toml", planText(works, vendor, extent)}};
    if (job.workloads() > 0) {
        std::vector<std::string> lead = notInFio.sentences();
        lead.insert(lead.begin(), namesPath
                                      ? std::string("fio jobs for the workloads of plan.toml.")
                                      : fmt::format("fio jobs for the workloads of plan.toml. First set {} to the "
                                                    "directory where your storage is mounted.",
                                                    pathVariable));
        entries.push_back({std::string(jobName), job.text(lead, jobName)});
    }
    NewFile file(output);
    writeZipFile(file.draft(), entries);
    file.publish();

    std::vector<std::string> sentences = omissions.sentences();
    sentences.insert(sentences.begin(),
                     fmt::format("A zip file for {}, with instructions, a plan of {} and fio jobs for {}. It has no "
                                 "hosts, commands, terms or results, and nothing of {} candidate.",
                                 choice.candidate.empty() ? "any vendor" : quote(vendor.name),
                                 plural(works.size(), "workload"), job.workloads(), known ? "another" : "any"));
    if (!vendor.endpoints.empty()) {
        sentences.emplace_back("Its plan names that candidate's bucket and endpoints, and no key.");
    }
    for (const auto& [from, to] : names.renamed) {
        sentences.push_back(
            fmt::format("{} is called {} there, as its name tells of a candidate or a host.", quote(from), quote(to)));
    }
    if (extent.isShrunk) {
        sentences.emplace_back("Shrunk workloads are in the plan at their shrunk sizes, and its runs will not match "
                               "yours. Make the kit from runs at full size.");
    }
    return sentences;
}

} // namespace fg

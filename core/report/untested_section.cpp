#include "core/analysis/stall_words.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/choices.h"
#include "core/query/overview_gaps.h"
#include "core/query/time_text.h"
#include "core/record/job_facts.h"
#include "core/record/scales.h"
#include "core/record/scenario_runs.h"
#include "core/report/sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

using Lines = std::vector<std::string>;

bool anyCounts(const Snapshot& snapshot, const std::function<bool(const Run&)>& test)
{
    return std::ranges::any_of(snapshot.runs, [&](const Run& run) { return run.counts() && test(run); });
}

void addCandidates(Lines& lines, const Snapshot& snapshot)
{
    const std::vector<Choice> choices = choicesAmong(snapshot.sets);
    Lines unmeasured;
    for (const std::string& name : snapshot.candidates) {
        if (!anyCounts(snapshot, [&](const Run& run) { return run.candidate == name; })) {
            unmeasured.push_back(name);
        } else if (Shortfall lack = shortfallOf(name, &snapshot, choices, {}); lack.runs > 0) {
            for (std::string& line : lack.lines) {
                line = replaceAll(line.substr(0, line.rfind(": ", line.rfind(", which "))), " · ", " at ");
            }
            lines.push_back(
                fmt::format("{} lacks {} that others have: {}.", name, plural(lack.runs, "run"), listed(lack.lines)));
        }
    }
    if (!unmeasured.empty()) {
        lines.insert(lines.begin(), fmt::format("{} {} no complete run.", listed(unmeasured, 8),
                                                unmeasured.size() > 1 ? "have" : "has"));
    }
}

void addScales(Lines& lines, const Material& material)
{
    Lines smaller;
    for (const Subject& subject : material.subjects) {
        if (std::ranges::none_of(subject.matchups, [&](const Matchup& each) {
                return each.contenders() > 0 && each.sample().nodes.size() == material.mostNodes;
            })) {
            smaller.push_back(subject.name);
        }
    }
    if (!smaller.empty()) {
        lines.push_back(fmt::format("At the largest scale, {}, there is no result for {}.",
                                    plural(material.mostNodes, "node"), listed(smaller)));
    }
    Lines scales;
    for (const char* scale : {"node", "rack", "slice"}) {
        if (!anyCounts(material.snapshot, [&](const Run& run) { return standsFor(run, scale); })) {
            scales.emplace_back(scale);
        }
    }
    if (!scales.empty()) {
        lines.push_back(fmt::format("Scales that were not run: {}.", listed(scales)));
    }
}

/// It only disturbs what a scenario measures.
bool isNeighbour(const Run& run)
{
    return inScenario(run) && run.leadStream > 0;
}

void addStages(Lines& lines, const Snapshot& snapshot)
{
    static const std::map<std::string_view, std::string> names{{"block", "plain reads and writes"},
                                                               {"training", "training"},
                                                               {"checkpoint", "checkpoints on their own"},
                                                               {"metadata", "metadata"},
                                                               {"vector", "vector search"},
                                                               {"kvcache", "KV cache"}};
    Lines stages;
    for (const WorkloadKind& kind : workloadKinds()) {
        if (kind.name != "command" && kind.name != "trace" &&
            !anyCounts(snapshot, [&](const Run& run) { return run.lead().kind == kind.name && !isNeighbour(run); })) {
            stages.push_back(names.contains(kind.name) ? names.at(kind.name) : std::string(kind.name));
        }
    }
    if (!stages.empty()) {
        lines.push_back(fmt::format("Stages of the pipeline that were not run: {}.", listed(stages)));
    }
}

/// A gap ends on the next step, which is for whoever runs the tests, and not for a signed document.
std::string factIn(const std::string& gap)
{
    constexpr auto verbs =
        std::to_array<std::string_view>({"Add", "Agree", "Ask", "Choose", "Complete", "Correct", "Enter", "Fill",
                                         "Find", "Let", "Put", "Raise", "Rate", "Run", "Set", "Turn"});
    const std::size_t end = gap.rfind(". ");
    if (end == std::string::npos) {
        return gap;
    }
    const std::vector<std::string_view> words = split(std::string_view(gap).substr(end + 2), ' ');
    // "Run 3 failed" is a fact.
    const bool instructs =
        words.size() > 1 && std::ranges::count(verbs, words[0]) > 0 && words[1].find_first_of("0123456789") != 0;
    return instructs ? gap.substr(0, end + 1) : gap;
}

Lines notRun(const Material& material, std::span<const Part> parts)
{
    Lines lines;
    addCandidates(lines, material.snapshot);
    if (material.mostNodes > 0) {
        addScales(lines, material);
        addStages(lines, material.snapshot);
    }
    if (const Lines single = singleRepeats(material); !single.empty()) {
        lines.push_back(fmt::format("One repeat gives no interval and no verdict: {}.", listed(single)));
    }
    for (const char* name : {"scaling", "checkpoints", "interference"}) {
        std::ranges::copy(partNamed(parts, name).topic.gaps, std::back_inserter(lines));
    }
    std::ranges::transform(partNamed(parts, "failure").topic.gaps, std::back_inserter(lines), factIn);
    return lines;
}

Lines notInReport(const Material& material, std::span<const Part> parts)
{
    static const std::map<std::string_view, std::string> empty{
        {"requirements", "Requirements: none was set, so no candidate passes or fails."},
        {"brief", "Tested against quoted: no order code, firmware or protocol is recorded, so what is quoted may not "
                  "be what was tested."},
        {"match", "Whether the runs match: there are no runs."},
        {"results", "Results: there are no runs to compare."},
        {"telemetry", "Telemetry: no run of one workload has any."},
        {"fit", "Fit: there is nothing to advise on."},
        {"claims", "Claims: no vendor's figure is recorded to set against the measurements."},
        {"cost", "Cost: no price is recorded."},
        {"growth", "Growth: no plan for GPUs and data is recorded."},
        {"network", "Network: the cluster's need of bandwidth is not recorded."},
        {"acceptance", "Acceptance test: it follows from the requirements, and there are none that it could test."}};
    Lines lines;
    Lines leftOut;
    for (const Part& part : parts) {
        if (material.grounds.audience.vendor && (part.name == "cost" || part.name == "growth")) {
            continue;
        }
        if (part.leftOut) {
            leftOut.push_back(fmt::format("“{}”", part.title));
        } else if (empty.contains(part.name) && part.number.empty()) {
            lines.push_back(empty.at(part.name));
        } else if (empty.contains(part.name) || part.name == "figures") {
            for (const std::string& gap : part.topic.gaps) {
                // The stages are listed above, with what was not run.
                if (!gap.starts_with("Stages without")) {
                    addOnce(lines, factIn(gap));
                }
            }
        }
    }
    if (!leftOut.empty()) {
        lines.push_back(fmt::format("The author left out {}.", listed(leftOut, leftOut.size())));
    }
    if (material.grounds.audience.vendor) {
        lines.emplace_back("This copy leaves out the buyer's decision, remarks, costs and plans for growth, and the "
                           "other candidates' names, quotes, claims, ratings and responses.");
    }
    return lines;
}

Lines limitsOfMethod(const Material& material)
{
    Lines lines{
        "An appliance's own cache cannot be seen from the nodes. A dataset that fits in it flatters that candidate.",
        "Intervals show how repeats of the same test differ. They say nothing of a fuller or older system, of other "
        "tenants, or of other firmware."};
    if (anyCounts(material.snapshot, [](const Run& run) { return gpuCount(run) > 0 && !onRealGpus(run); })) {
        lines.emplace_back(
            "GPUs were emulated, so no real job was run. Decoding and augmentation are not included, "
            "nor is the traffic between GPUs but for any collective, which was TCP on the CPU and no NCCL.");
    }
    if (anyCounts(material.snapshot, onRealGpus)) {
        lines.emplace_back("Where GPUs were real, they ran a kernel that only takes time, and no model. Decoding, "
                           "augmentation and the traffic between GPUs are not included.");
    }
    if (anyCounts(material.snapshot, isUncoupled)) {
        lines.emplace_back(
            "In some runs, GPUs waited for each other only within their node. In one job across "
            "nodes the slowest holds up all, so its stall is nearer the worst node's than the pooled one, "
            "and can be higher still.");
    }
    return lines;
}

std::string reachText(const Material& material)
{
    Duration longest{};
    double largest = 0;
    for (const Run& run : material.snapshot.runs) {
        if (run.counts()) {
            longest = std::max(longest, run.lead().timeline.duration);
            largest = std::max(largest, run.nodes.front().number(fact::datasetBytes).value_or(0));
        }
    }
    if (material.mostNodes == 0) {
        return "No run of a plan is complete, so this report measures nothing.";
    }
    return fmt::format(
        "The results reach as far as {}, runs of {}{}. Beyond that, and for all that is listed here, they say nothing.",
        plural(material.mostNodes, "node"), timeText(longest),
        largest > 0 ? fmt::format(", and {} of data per node", format(Bytes{static_cast<std::uint64_t>(largest)}))
                    : "");
}

} // namespace

std::vector<std::string> singleRepeats(const Material& material)
{
    Lines labels;
    for (const MatchedSet& set : material.snapshot.sets) {
        if (std::ranges::any_of(set.entries,
                                [](const Entry& entry) { return entry.counts() && entry.runs.size() == 1; })) {
            addOnce(labels, set.workload + " at " + set.scale + " scale");
        }
    }
    return labels;
}

doc::Blocks untestedSection(const Material& material, std::span<const Part> parts)
{
    doc::Blocks blocks{doc::Text{reachText(material), doc::Text::Style::Lead}};
    for (const auto& [heading, lines] :
         {std::pair("Not run", notRun(material, parts)),
          {"Not known, or not in this report", notInReport(material, parts)},
          {"Limits of the method", material.mostNodes > 0 ? limitsOfMethod(material) : Lines()}}) {
        if (!lines.empty()) {
            blocks.insert(blocks.end(), {doc::Heading{heading}, doc::List{lines}});
        }
    }
    return blocks;
}

} // namespace fg

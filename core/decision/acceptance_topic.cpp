#include "core/analysis/participants.h"
#include "core/decision/acceptance_plan.h"
#include "core/decision/grounds.h"
#include "core/decision/topics.h"
#include "core/measure/text.h"
#include "core/measure/version.h"
#include "core/record/scenario_runs.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// With two, the interval is six times as wide as their difference, and little would pass.
constexpr std::size_t fewestRepeats = 3;

std::size_t repeatsFor(std::span<const Clause> clauses)
{
    std::size_t repeats = fewestRepeats;
    for (const Clause& clause : clauses) {
        for (const Case& one : clause.cases) {
            for (const Entry& entry : one.set->entries) {
                repeats = std::max(repeats, entry.runs.size());
            }
        }
    }
    return repeats;
}

/// No plan gives its fingerprint again without the sizes from before, and nothing would pass on it.
bool isShrunk(const Case& one)
{
    return std::ranges::any_of(one.set->sample().streams, [](const Stream& stream) {
        const std::string factor = stream.setting("shrink");
        return !factor.empty() && factor != "1";
    });
}

/// A row for each of its workloads.
void addRows(doc::Table& table, const Clause& clause)
{
    const Requirement& requirement = clause.requirement;
    for (const Case* last = nullptr; const Case& one : clause.cases) {
        const std::string nodes = fmt::format("{} ({})", one.set->sample().nodes.size(), one.scale);
        // A job has another fingerprint on one node than on several.
        if (last != nullptr && last->workload == one.workload &&
            last->set->sample().fingerprint == one.set->sample().fingerprint) {
            table.rows.back().cells[2].text += ", " + nodes;
        } else {
            table.rows.push_back({{{.text = requirement.condition(),
                                    .note = requirement.term.text("name"),
                                    .link = {.term = requirement.term.id}},
                                   {.text = one.workload, .link = {.choice = one.set->key}},
                                   {nodes},
                                   {one.set->sample().fingerprint}},
                                  last == nullptr});
        }
        last = &one;
    }
}

doc::Table thresholdsOf(std::span<const Clause> clauses)
{
    doc::Table table{.title = "Thresholds",
                     .columns = {{"Threshold"}, {"Workload"}, {"Nodes"}, {"Fingerprint", doc::Column::Kind::Code}},
                     .caption = "Limits are rounded here, and exact in the plan below. A fingerprint stands for a "
                                "workload's exact settings, with the defaults that the plan leaves out. "
                                "feedgauge results --json gives each run's."};
    for (const Clause& clause : clauses) {
        addRows(table, clause);
    }
    return table;
}

doc::List passRule(std::size_t repeats)
{
    return {
        {fmt::format("Each workload runs {} times on each number of nodes above, on the delivered system, with the "
                     "fingerprint above. The number of repeats is fixed before the first run.",
                     repeats),
         ("A threshold is met when the 95% interval of the repeats' mean lies wholly on the required side of it, and "
          "so does the figure of all repeats together. For a worst node, each repeat counts with its own worst."),
         ("The interval is worked out with Student's t distribution. For GPU stall, and where any repeat's value is "
          "zero, the mean is the ordinary average of the repeats. For every other figure it is their geometric mean."),
         fmt::format("The test is run and judged with {}, or a later version on which both parties agree.",
                     nameAndVersion()),
         ("Nothing is met by runs that a client's cache served, that have under ten samples beyond the percentile, or "
          "that left work unfinished which could change the figure."),
         ("Every run counts. One that fails blocks acceptance, unless both parties agree to exclude it, with the "
          "reason on record."),
         "The system is accepted when every threshold is met. One that is unproven is not met."},
        true};
}

std::string commandsFor(const Audience& audience)
{
    const std::string name = audience.vendor ? "'" + replaceAll(*audience.vendor, "'", "'\\''") + "'" : "NAME";
    return "feedgauge run acceptance.toml --store acceptance.feedgauge\n"
           "feedgauge compare acceptance.feedgauge --require --candidate=" +
           name;
}

} // namespace

Topic acceptanceTopic(const Grounds& grounds)
{
    Topic topic;
    std::vector<Clause> clauses;
    for (const Requirement& requirement : requirementsIn(grounds.terms)) {
        std::vector<Case> cases = casesToJudge(requirement, grounds.snapshot.sets, grounds.standingsIn);
        if (cases.empty() || std::ranges::count(cases, nullptr, &Case::set) > 0 || !requirement.metric) {
            topic.gaps.push_back(fmt::format("The acceptance test leaves out “{}”, as no run fixes its settings and "
                                             "nodes. Run its workload first.",
                                             requirement.title()));
        } else if (std::ranges::any_of(cases, isShrunk)) {
            topic.gaps.push_back(fmt::format("The acceptance test leaves out “{}”, as its workload was shrunk. Run it "
                                             "without shrink first.",
                                             requirement.title()));
        } else if (std::ranges::any_of(cases, [](const Case& one) { return inScenario(one.set->sample()); })) {
            topic.gaps.push_back(fmt::format("The acceptance test leaves out “{}”, as it is about a scenario. Add the "
                                             "plan's own [[scenario]] to it.",
                                             requirement.title()));
        } else if (std::ranges::any_of(cases,
                                       [](const Case& one) { return nodesMissingFrom(one.set->sample()) > 0; })) {
            topic.gaps.push_back(
                fmt::format("The acceptance test leaves out “{}”, as its runs went on without nodes that "
                            "could not be reached. Run it on all first.",
                            requirement.title()));
        } else {
            clauses.push_back({requirement, std::move(cases)});
        }
    }
    if (clauses.empty()) {
        if (topic.gaps.empty()) {
            topic.gaps.emplace_back(
                "There is no acceptance test, as it is made of the requirements. Add one on Decide.");
        }
        return topic;
    }
    using Style = doc::Text::Style;
    const std::size_t repeats = repeatsFor(clauses);
    topic.blocks = {doc::Text{"Put this test in the contract, so that the system that is delivered must do what the "
                              "requirements ask, under the load that was measured here."},
                    thresholdsOf(clauses)};
    for (const std::string& gap : topic.gaps) {
        topic.blocks.emplace_back(doc::Text{gap, Style::Body, doc::Tone::Doubt});
    }
    if (std::ranges::any_of(grounds.snapshot.runs, inScenario)) {
        topic.blocks.emplace_back(
            doc::Text{"This test has none of the scenarios that were run here, so it asks nothing "
                      "about interference or recovery from failure.",
                      Style::Body, doc::Tone::Doubt});
    }
    topic.blocks.insert(
        topic.blocks.end(),
        {doc::Heading{"The pass rule"}, passRule(repeats), doc::Heading{"How to run and judge it"},
         doc::Text{"Save the plan below as acceptance.toml. Add a [[node]] table for the nodes, and a [[candidate]] "
                   "with the delivered system's name and path. The second command exits with 0 if the system is "
                   "accepted, and with 3 if it is not."},
         doc::Text{commandsFor(grounds.audience), Style::Code},
         doc::Text{std::string(trim(acceptancePlan(clauses, repeats))), Style::Code}});
    return topic;
}

} // namespace fg

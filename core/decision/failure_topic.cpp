#include "core/decision/cells.h"
#include "core/decision/client_doubts.h"
#include "core/decision/cluster_topics.h"
#include "core/decision/origins.h"
#include "core/decision/setbacks.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/evidence_run.h"
#include "core/query/failure_words.h"
#include "core/query/lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

std::string conditionsText(const FailureTest& test)
{
    constexpr std::array means{"An operator was told to make the fault", "The plan's commands made the fault",
                               "A network interface was taken down"};
    const Run& run = test.candidates.front().run();
    return fmt::format("{} {} into {} ({}), for {}. {}", means.at(static_cast<std::size_t>(test.fault.by)),
                       plannedText(test.fault.at), test.workload, scaleText(run.scale, run.nodes.size()),
                       plannedText(test.fault.lasts),
                       test.fault.recoverWithin ? fmt::format("The objective is to recover within {}.",
                                                              plannedText(*test.fault.recoverWithin))
                                                : "No objective was set.");
}

doc::Cell secondsCell(std::string text, Duration time)
{
    return {.text = std::move(text), .number = doc::Number{toSeconds(time), "s", 3}};
}

doc::Cell recoveryCell(const Disruption& disruption)
{
    if (disruption.recovery) {
        doc::Cell cell =
            secondsCell(*disruption.recovery > 0ns ? format(*disruption.recovery) : "0 s", *disruption.recovery);
        cell.note = disruption.leftTrace() ? "" : "no trace of the fault";
        return cell;
    }
    if (disruption.neverRecovered()) {
        return {.text = "not recovered", .note = "after " + format(disruption.watched), .tone = doc::Tone::Bad};
    }
    return {.text = "unknown", .tone = doc::Tone::Muted};
}

doc::Cell objectiveCell(const Disruption& disruption, bool traced)
{
    if (!disruption.met) {
        return {.text = "unproven", .tone = doc::Tone::Doubt};
    }
    if (!*disruption.met) {
        return {.text = "missed", .tone = doc::Tone::Bad};
    }
    return traced ? doc::Cell{.text = "met", .tone = doc::Tone::Good}
                  : doc::Cell{.text = "met, if the fault struck", .tone = doc::Tone::Doubt};
}

doc::Row rowOf(doc::Cell name, const Disruption& disruption, const std::string& node, bool traced)
{
    doc::Cell outage = secondsCell(outageText(disruption), disruption.outage);
    outage.note = disruption.outageStandsOut ? node : "no more than usual";
    const doc::Cell dip{.text = fmt::format("{:.0f}%", 100 * disruption.dip),
                        .number = doc::Number{100 * disruption.dip, "%"}};
    return {{std::move(name), outage, secondsCell(format(disruption.usualGap), disruption.usualGap),
             countCell(disruption.errors), disruption.formerLevel ? dip : figureCell(std::nullopt, Unit::Percent),
             recoveryCell(disruption), objectiveCell(disruption, traced)}};
}

void addRows(doc::Table& table, const Origins& origins, const FailureTest& test, const Survival& survival)
{
    const bool several = survival.run().nodes.size() > 1;
    doc::Cell name = origins.candidateCell(survival.run().candidate);
    name.link.choice = test.set->key;
    doc::Row& head = table.rows.emplace_back(
        rowOf(std::move(name), survival.worst, several ? survival.worstNode : "", survival.alwaysTraced()));
    if (survival.repeats.size() == 1) {
        return;
    }
    head.startsGroup = true;
    for (doc::Cell& cell : head.cells) {
        cell.strong = true;
    }
    for (std::size_t at = 0; at < survival.repeats.size(); ++at) {
        const Run& run = *survival.runs[at];
        const Disruption& repeat = survival.repeats[at];
        table.rows.push_back(rowOf({.text = fmt::format("repeat {}", run.repeat), .tone = doc::Tone::Muted}, repeat,
                                   several ? run.nodes.at(repeat.node).host : "", repeat.leftTrace()));
    }
}

doc::Table tableOf(const Origins& origins, const FailureTest& test)
{
    doc::Table table{.title = origins.titled("Outage and recovery: " + test.name),
                     .columns = {{"Candidate"},
                                 {"Outage", Kind::Figures},
                                 {"Usual gap", Kind::Figures},
                                 {"Errors", Kind::Figures},
                                 {"Dip", Kind::Figures},
                                 {"Recovery", Kind::Figures},
                                 {"Objective"}}};
    Duration window{};
    for (const Survival& survival : test.candidates) {
        addRows(table, origins, test, survival);
        window = std::max(window, survival.worst.window);
    }
    if (!test.fault.recoverWithin) {
        table.columns.pop_back();
        std::ranges::for_each(table.rows, [](doc::Row& row) { row.cells.pop_back(); });
    }
    table.caption = fmt::format(
        "The outage is the worst node's longest time with no completion, and the usual gap the same before the fault. "
        "Recovery runs from the fault's {} until every node is back and throughput{} holds 90% of its former "
        "level.{}{}",
        test.fault.by == StoredFault::By::Operator ? "first trace" : "start",
        window > 0ns ? fmt::format(", averaged over up to {},", plannedText(window)) : "",
        table.rows.size() > test.candidates.size()
            ? " A candidate's row has its worst repeat's figures, and all their errors."
            : "",
        std::ranges::any_of(test.candidates, [](const Survival& each) { return each.worst.outageIsOpen; })
            ? " ≥: a node was still waiting when the run ended."
            : "");
    return table;
}

/// A mean over repeats would blur the very edges that matter.
doc::Picture pictureOf(const Origins& origins, const FailureTest& test)
{
    Plots plots = plotsFor(test.candidates.front().run(), false);
    bool repeated = false;
    for (const Survival& survival : test.candidates) {
        const auto slowest = std::ranges::max_element(survival.repeats, {}, [](const Disruption& repeat) {
            return std::pair(repeat.recovery.value_or(never), repeat.outage);
        });
        addLines(plots, origins.snapshot, std::span(survival.runs).subspan(slowest - survival.repeats.begin(), 1));
        repeated = repeated || survival.runs.size() > 1;
    }
    return {
        .title = origins.titled(fmt::format("{}: {} through the fault", asHeading(test.name), plots.throughputLabel)),
        .caption = fmt::format("{}{} is shaded.", repeated ? "Each candidate's repeat with the slowest recovery. " : "",
                               test.fault.by == StoredFault::By::Operator
                                   ? "The time for which the operator was told to make the fault"
                                   : "The time of the fault"),
        .figure = doc::OverTime{plots.throughput, plots.throughputUnit, plots.from, plots.to}};
}

/// Candidates with the same doubt share a box.
void addDoubts(doc::Blocks& blocks, const FailureTest& test)
{
    std::map<std::string, std::vector<std::string>> whose;
    for (const Survival& survival : test.candidates) {
        for (const std::string& doubt : doubtsAbout(survival, test.fault)) {
            whose[doubt].push_back(survival.run().candidate);
        }
    }
    for (const auto& [doubt, names] : whose) {
        blocks.emplace_back(doc::Text{listed(names) + ": " + doubt, doc::Text::Style::Body, doc::Tone::Doubt});
    }
}

void addGaps(Topic& topic, const Snapshot& snapshot, const FailureTest& test)
{
    std::vector<std::string> lacking = snapshot.candidates;
    for (const Survival& survival : test.candidates) {
        std::erase(lacking, survival.run().candidate);
    }
    if (!lacking.empty()) {
        addOnce(topic.gaps, fmt::format("Failure: “{}” has no complete run on {}. Run the plan for {}.", test.name,
                                        listed(lacking), lacking.size() > 1 ? "them" : "it"));
    }
}

bool isSetback(const FailureTest& test)
{
    return std::ranges::any_of(
        test.candidates, [](const Survival& each) { return each.worst.met == false || each.worst.neverRecovered(); });
}

/// Setbacks, and then by the slowest recovery and the longest outage.
auto gravityOf(const FailureTest& test)
{
    Duration recovery{};
    Duration outage{};
    for (const Survival& each : test.candidates) {
        recovery = std::max(recovery, each.worst.neverRecovered() ? never : each.worst.recovery.value_or(0ns));
        outage = std::max(outage, each.worst.outage);
    }
    return std::tuple(isSetback(test), recovery, outage);
}

} // namespace

std::size_t failureSetbacks(const Grounds& grounds)
{
    return std::ranges::count_if(failureTestsIn(grounds.snapshot), isSetback);
}

Topic failureTopic(const Grounds& grounds)
{
    std::vector<FailureTest> tests = failureTestsIn(grounds.snapshot);
    std::ranges::stable_sort(tests, std::greater(), gravityOf);
    if (tests.empty()) {
        const bool tried =
            std::ranges::any_of(grounds.snapshot.runs, [](const Run& run) { return faultOf(run).has_value(); });
        return {.gaps = {tried
                             ? "Failure: no run with a fault is complete, so outages and recovery are unknown. Run the "
                               "plan again."
                             : "Failure: no link, drive or controller was taken away, so outages and recovery are "
                               "unknown. Add a [[scenario]] with kind = \"failure\" to the plan."}};
    }
    const Origins origins(grounds);
    Topic topic;
    for (const FailureTest& test : tests) {
        if (tests.size() > 1) {
            topic.blocks.emplace_back(doc::Heading{test.name});
        }
        const doc::Text lead = origins.lead(fmt::format("In “{}”, {}", test.name, findingOf(test)));
        topic.findings.push_back(lead.text);
        topic.blocks.insert(topic.blocks.end(), {lead, doc::Text{conditionsText(test)}});
        addDoubts(topic.blocks, test);
        addClientDoubts(topic.blocks, grounds.snapshot.store, *test.set);
        topic.blocks.insert(topic.blocks.end(), {pictureOf(origins, test), tableOf(origins, test)});
        addGaps(topic, grounds.snapshot, test);
    }
    return topic;
}

} // namespace fg

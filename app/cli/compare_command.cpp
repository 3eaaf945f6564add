#include "app/cli/blocks_text.h"
#include "app/cli/commands.h"
#include "app/cli/compare_requirements.h"
#include "app/cli/json.h"
#include "app/cli/search_table.h"
#include "app/cli/staging_output.h"
#include "app/cli/sweep_table.h"
#include "app/cli/table.h"
#include "core/decision/cluster_topics.h"
#include "core/decision/gpu_paths.h"
#include "core/decision/grounds.h"
#include "core/measure/text.h"
#include "core/query/views.h"
#include "core/query/with_imports.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace fg {
namespace {

std::vector<std::string> rowOf(const Card& card, const Figure& figure, bool first)
{
    return {first ? figure.label : "",
            card.name + (card.simulated ? " (simulated)" : "") + (isImported(card) ? " (imported)" : ""),
            figure.value + (figure.fewSamples ? "*" : ""),
            card.complete ? figure.comparison : card.basis,
            figure.verdict == Verdict::Unclear ? "" : std::string(nameOf(figure.verdict)),
            figure.worstNode};
}

std::string cardsTable(const CompareView& view)
{
    Table table({"Metric", "Candidate", ">Pooled", "To baseline (95%)", "Verdict", "Worst node"});
    for (std::size_t figure = 0; figure < view.cards.front().figures.size(); ++figure) {
        for (const Card& card : view.cards) {
            table.add(rowOf(card, card.figures.at(figure), &card == view.cards.data()));
        }
    }
    return table.text("  ");
}

std::string tableText(const CompareView::Table& figures)
{
    std::vector<std::string> headings = figures.heading;
    for (std::string& heading : headings | std::views::drop(1)) {
        heading.insert(0, ">");
    }
    Table table(headings);
    for (const std::vector<std::string>& row : figures.rows) {
        table.add(row);
    }
    return fmt::format("\n  {}\n{}", figures.title, table.text("  "));
}

/// Once, without a name, when every candidate has it.
void printRemarks(const std::vector<Card>& cards)
{
    for (const Card& card : cards) {
        for (const std::string& remark : card.remarks) {
            if (std::ranges::any_of(
                    cards, [&](const Card& other) { return std::ranges::count(other.remarks, remark) == 0; })) {
                fmt::print("  · {}: {}\n", card.name, remark);
            } else if (&card == cards.data()) {
                fmt::print("  · {}\n", remark);
            }
        }
    }
}

void print(const Choice& choice, const CompareView& view, const std::string& table)
{
    const std::string nodes = plural(choice.nodes, "node");
    fmt::print("{} · {}{} · {}\n{}\n\n{}", choice.workload, choice.scale,
               choice.scale == nodes || choice.nodes == 0 ? "" : " · " + nodes, view.match, view.finding, table);
    for (const CompareView::Table& figures : view.tables) {
        fmt::print("{}", tableText(figures));
    }
    printRemarks(view.cards);
    for (const Card& card : view.cards) {
        for (const Caveat& caveat : card.caveats) {
            fmt::print("  ! {}: {}\n", card.name, caveat.message);
        }
    }
    fmt::print("\n");
}

void printComparisons(const Arguments& arguments, bool hasRuns)
{
    const std::vector<ChoiceView> views = readAllCards(arguments.evaluation, arguments.baseline);
    const std::vector<SearchView> searches = readSearchViews(arguments.evaluation);
    if (!hasRuns && views.empty()) {
        fmt::print("This evaluation has no runs to compare. `feedgauge run` adds them.\n");
    }
    std::set<std::string> notes;
    for (const auto& [choice, view] : views) {
        print(choice, view, cardsTable(view));
        notes.insert(view.cacheNote);
        for (const Card& card : view.cards) {
            if (std::ranges::any_of(card.figures, &Figure::fewSamples)) {
                notes.insert("* Under ten samples lie beyond this percentile.");
            }
        }
    }
    for (const SweepView& sweep : readSweepViews(arguments.evaluation)) {
        print(sweep.choice, sweep.summary, sweepTable(sweep, "  "));
        notes.insert(sweep.kneeNote);
    }
    for (const SearchView& search : searches) {
        print(search.choice, search.summary, searchTable(search, "  "));
        notes.insert(search.summary.cacheNote);
    }
    fmt::print("{}", stagingText(readStaging(arguments.evaluation)));
    notes.erase("");
    for (const std::string& note : notes) {
        fmt::print("{}\n", note);
    }
}

void printCluster(const Grounds& grounds)
{
    for (Topic topic : {gpuPathsTopic(grounds), scalingTopic(grounds), nodesTopic(grounds, NodeDetail::Stragglers),
                        interferenceTopic(grounds), failureTopic(grounds)}) {
        std::erase_if(topic.blocks,
                      [](const doc::Block& block) { return std::holds_alternative<doc::Picture>(block); });
        fmt::print("{}{}", topic.blocks.empty() ? "" : "\n", blocksText(topic.blocks));
    }
}

} // namespace

Exit compareCommand(const Arguments& arguments)
{
    const Scorecard requirements = readScorecard(arguments.evaluation, arguments.candidate);
    if (arguments.require && requirements.lines.empty()) {
        throw BadInput(
            fmt::format("cannot judge {}: it has no requirements. Add a [[requirement]] to the plan and take "
                        "it in with `feedgauge update`, or add one on the window's Decide page.",
                        arguments.evaluation));
    }
    const Grounds grounds(arguments.evaluation);
    if (arguments.json) {
        fmt::print("{}", comparisonJson(readComparison(arguments.evaluation, arguments.baseline),
                                        readSweepViews(arguments.evaluation), readSearchViews(arguments.evaluation),
                                        readStaging(arguments.evaluation), requirements, grounds));
    } else {
        printComparisons(arguments,
                         std::ranges::any_of(grounds.snapshot.runs, [](const Run& run) { return !run.exclusion; }));
        printCluster(grounds);
        fmt::print("{}{}", requirements.lines.empty() ? "" : "\n", requirementsText(requirements));
    }
    return arguments.require && !requirements.allPass() ? Exit::NotMet : Exit::Done;
}

} // namespace fg

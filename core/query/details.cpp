#include "core/query/details.h"

#include "core/analysis/emphasis.h"
#include "core/analysis/gds.h"
#include "core/analysis/interference.h"
#include "core/analysis/stall_words.h"
#include "core/measure/units.h"
#include "core/query/bucket_tables.h"
#include "core/query/cards.h"
#include "core/query/staging.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/record/scenario_runs.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

std::string stagingRemark(const Staging& staging)
{
    const std::string took = "Staging took " + format(staging.time);
    if (staging.payoff == Staging::Payoff::Unknown) {
        return took + ". To learn when it pays, run with staging = [false, true].";
    }
    if (staging.payoff == Staging::Payoff::Never) {
        return took + " and never pays: the GPUs stall no less for it.";
    }
    return fmt::format("{} and pays {}: one takes {} instead of {}.{}", took, payoffText(staging),
                       format(*staging.stagedEpoch), format(*staging.unstagedEpoch),
                       staging.gainIsClear ? "" : " The repeats do not prove that gain.");
}

/// Empty unless the evaluation has the member's runs alone.
std::string aloneRemark(const Standing& member, const Snapshot& snapshot)
{
    const Run& run = member.run();
    const Entry* entry = aloneOf(run, snapshot.sets);
    const std::optional<Metric> metric = Metric::named(run.lead().governingMetric);
    if (entry == nullptr || !metric) {
        return {};
    }
    const Standing alone = snapshot.standingOf(*entry);
    if (!metric->of(alone.pooled) || !metric->of(member.pooled)) {
        return {};
    }
    const std::string value = fmt::format("Alone, {} is {}", phraseOf(*metric, run), alone.text(*metric));
    if (std::min(alone.repeats.size(), member.repeats.size()) < 2) {
        return value + " (one repeat).";
    }
    const std::string other = scenarioFact(run, run.leadStream == 0 ? fact::scenarioBeside : fact::scenarioWorkload);
    return fmt::format("{}, and {} {}. By the means of the repeats: {}.", value,
                       inScenario(run) ? "beside “" + other + "”" : "in the mix", member.text(*metric),
                       comparisonText(*metric, alone, member));
}

std::vector<std::string> remarksOnImport(const Standing& standing, const Snapshot& snapshot)
{
    std::vector<std::string> remarks{importRemark(standing.run())};
    // Some tools give no other latency, and no metric is a mean.
    const std::string operation = emphasisOf(standing.run()).latency;
    if (const std::optional<double> mean = reportedFigure(standing.pooled, operation + ".mean");
        mean && !reportedFigure(standing.pooled, operation + ".p99")) {
        remarks.push_back(fmt::format("Mean {} latency: {}.", operation, format(*mean, Unit::Nanoseconds)));
    }
    if (std::string match = standing.run().counts() ? matchRemark(standing, snapshot) : ""; !match.empty()) {
        remarks.push_back(snapshot.disguise.words(match));
    }
    return remarks;
}

bool waitedThroughCheckpoints(const Standing& standing)
{
    const auto& operations = standing.pooled.ops;
    return standing.run().lead().setting("checkpoint.mode") == "sync" && operations.contains("save") &&
           !operations.contains("read_in_checkpoint");
}

CompareView::Table tableOf(const std::string& title, const std::string& statistic,
                           std::span<const std::string> operations, std::span<const Standing> standings)
{
    CompareView::Table table{.title = title, .heading = {"Candidate"}};
    table.heading.insert(table.heading.end(), operations.begin(), operations.end());
    bool marked = false;
    for (const Standing& standing : standings) {
        const Run& run = standing.run();
        if (!run.counts()) {
            continue;
        }
        std::vector<std::string>& row =
            table.rows.emplace_back(1, run.candidate + (run.simulated() ? " (simulated)" : ""));
        for (const std::string& operation : operations) {
            const Metric metric = Metric::named(operation + statistic).value();
            const bool few = metric.hasFewSamples(standing.pooled);
            row.push_back(metric.of(standing.pooled) ? standing.text(metric) + (few ? "*" : "") : "none");
            marked = marked || few;
        }
    }
    table.title += marked ? " (* under ten samples lie beyond it)" : "";
    return table;
}

std::vector<CompareView::Table> operationTables(const Run& sample, std::span<const Standing> standings)
{
    std::vector<std::string> operations = emphasisOf(sample).operations;
    std::erase_if(operations, [&](const std::string& operation) {
        return operation == "metadata" || std::ranges::none_of(standings, [&](const Standing& standing) {
                   return standing.run().counts() && standing.pooled.ops.contains(operation);
               });
    });
    if (operations.empty()) {
        return {};
    }
    return {tableOf("p50 of each operation", ".p50", operations, standings),
            tableOf("p99 of each operation", ".p99", operations, standings),
            tableOf("Rate of each operation", ".iops", operations, standings)};
}

} // namespace

std::vector<std::string> remarksOn(const Standing& standing, const Snapshot& snapshot)
{
    if (isImported(standing.run())) {
        return remarksOnImport(standing, snapshot);
    }
    std::vector<std::string> remarks = remarksOn(standing.run());
    if (!standing.run().counts()) {
        return remarks;
    }
    if (std::string direct = directPathRemark(standing.repeats); !direct.empty()) {
        remarks.insert(remarks.begin(), std::move(direct));
    }
    if (const std::optional<Staging> staging = stagingIn(snapshot, standing)) {
        remarks.push_back(stagingRemark(*staging));
    }
    if (waitedThroughCheckpoints(standing)) {
        remarks.emplace_back("No read fell in a checkpoint, since the loader waits with the GPUs. To see reads beside "
                             "the writes, set checkpoint.mode = \"async\".");
    }
    if (std::string alone = aloneRemark(standing, snapshot); !alone.empty()) {
        remarks.push_back(std::move(alone));
    }
    return remarks;
}

void addDetails(CompareView& view, const Snapshot& snapshot, const MatchedSet& set, std::span<const Standing> standings)
{
    for (const Standing& standing : standings) {
        if (const auto card = std::ranges::find(view.cards, standing.run().candidate, &Card::name);
            card != view.cards.end()) {
            card->remarks = remarksOn(standing, snapshot);
        }
    }
    if (set.sample().lead().kind == "metadata" && !isImported(set.sample())) {
        view.tables = operationTables(set.sample(), standings);
    }
    std::ranges::move(bucketTables(standings), std::back_inserter(view.tables));
}

} // namespace fg

#include "core/query/with_imports.h"

#include "core/analysis/imports.h"
#include "core/record/imported.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace fg {
namespace {

constexpr std::string_view remarkStart = "Imported from ";

/// A log may be of one job among several, or of part of the time.
bool coversTheRun(const Interval& totals, const std::string& operation, const Histogram& samples)
{
    const std::optional<std::uint64_t> count = amountIn(totals, operation, "count");
    return count && std::abs(static_cast<double>(samples.count()) - static_cast<double>(*count)) <=
                        0.01 * static_cast<double>(*count);
}

} // namespace

SnapshotWithImports::SnapshotWithImports(const std::filesystem::path& evaluation, bool hideNames)
    : Snapshot(evaluation, hideNames)
{
    std::vector<Run> imported = disguise.runs(importedRunsBeside(*this));
    if (imported.empty()) {
        return;
    }
    for (Run& run : imported) {
        // What the source says in words may name the vendor.
        for (auto& [name, value] : run.nodes.front().facts) {
            if (name.starts_with("import.doubt.") || name.starts_with("import.option.")) {
                value = disguise.words(value);
            }
        }
        runs.push_back(std::move(run));
    }
    std::ranges::stable_sort(runs, {}, &Run::id);
    sets = matchRuns(runs, candidates);
    addImportedSets(sets, runs, candidates);
    searches = findSearches(runs, candidates);
}

std::vector<Run> importedRunsBeside(const Snapshot& snapshot)
{
    std::set<RunId> known;
    std::ranges::transform(snapshot.runs, std::inserter(known, known.end()), &Run::id);
    std::vector<Run> imported;
    for (const auto& [id, state] : snapshot.store.states()) {
        if (std::optional<Run> run = known.contains(id) ? std::nullopt : snapshot.store.run(id);
            run && isImported(*run)) {
            imported.push_back(std::move(*run));
        }
    }
    return imported;
}

Result resultOfImport(const StoreReader& store, const Run& run)
{
    Result result{.run = run, .pooled = reportedTotals(run), .nodes = reportedByNode(run)};
    for (const auto& [operation, tally] : store.merged(run.id, 0, std::nullopt, 0, store.pooledEnd(run.id, 0)).ops) {
        if (tally.latency.count() > 0 &&
            (hasOnlyTotals(run) || coversTheRun(result.pooled, operation, tally.latency))) {
            addSamples(result.pooled, operation, tally.latency);
        }
    }
    if (knownNodeCount(run) == 1U) {
        result.nodes.front() = result.pooled;
    }
    return result;
}

std::string importRemark(const Run& run)
{
    return fmt::format("{}{}.", remarkStart, importOf(run).tool);
}

bool isImported(const Card& card)
{
    return !card.remarks.empty() && card.remarks.front().starts_with(remarkStart);
}

std::string matchRemark(const Standing& imported, const Snapshot& snapshot)
{
    const Run& run = imported.run();
    const ImportMatch match = matchOf(run, snapshot.sets);
    const std::optional<Metric> metric = Metric::named(run.lead().governingMetric);
    if (!match.matches() || !metric || match.nearest->candidate != run.candidate || !run.counts()) {
        return match.text();
    }
    const Standing measured = snapshot.standingOf(*match.nearest);
    const std::optional<double> ours = metric->of(measured.pooled);
    const std::optional<double> theirs = metric->of(imported.pooled);
    if (!theirs || ours.value_or(0) <= 0) {
        return match.text();
    }
    return fmt::format("{} Its {} is {}, against {} measured ({:+.1f}%).", match.text(), metric->phrase(),
                       imported.text(*metric), measured.text(*metric), 100 * ((*theirs / *ours) - 1));
}

std::string importedWords(std::span<const Standing> standings)
{
    const auto count = std::ranges::count_if(standings, [](const Standing& each) { return isImported(each.run()); });
    if (count == 0) {
        return "";
    }
    return count == std::ssize(standings) ? "imported" : "partly imported";
}

} // namespace fg

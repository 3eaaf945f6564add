#include "core/query/results.h"

#include "core/analysis/caveats/company.h"
#include "core/analysis/imports.h"
#include "core/measure/text.h"
#include "core/query/compliance.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/store/terms.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

void addRows(const MatchedSet& set, const Standing& baseline, const Standing& other, std::vector<ComparisonRow>& rows)
{
    Interval both = baseline.pooled;
    both.append(other.pooled);
    for (const Metric& metric : Metric::allIn(both)) {
        rows.push_back({.workload = set.workload,
                        .scale = set.scale,
                        .fingerprint = set.sample().fingerprint,
                        .metric = metric.name(),
                        .baseline = baseline.run().candidate,
                        .candidate = other.run().candidate,
                        .baselineValue = metric.of(baseline.pooled),
                        .value = metric.of(other.pooled),
                        .contrast = contrast(metric, baseline, other),
                        .fewSamples = metric.hasFewSamples(baseline.pooled) || metric.hasFewSamples(other.pooled),
                        .simulated = baseline.run().simulated() || other.run().simulated(),
                        .imported = isImported(baseline.run()) || isImported(other.run())});
    }
}

} // namespace

ComparisonReport readComparison(const std::filesystem::path& evaluation, const std::optional<std::string>& baseline)
{
    const SnapshotWithImports snapshot(evaluation);
    snapshot.requireCandidate(baseline);
    ComparisonReport comparison{.unmatched = findUnmatched(snapshot.sets)};
    std::ranges::move(findUnmatched(snapshot.searches), std::back_inserter(comparison.unmatched));
    std::ranges::move(unmatchedImports(snapshot.sets), std::back_inserter(comparison.unmatched));
    for (const MatchedSet& set : snapshot.sets) {
        const std::vector<Standing> standings = snapshot.standingsIn(set);
        const Standing* base = baselineAmong(standings, baseline);
        for (const Standing& other : standings) {
            for (const Caveat& caveat : allCaveats(other, &set)) {
                comparison.caveats.push_back({set.workload, set.scale, other.run().candidate, caveat});
            }
            if (base != nullptr && &other != base && other.run().counts()) {
                addRows(set, *base, other, comparison.rows);
            }
        }
    }
    return comparison;
}

Scorecard readScorecard(const std::filesystem::path& evaluation, const std::optional<std::string>& candidate)
{
    const Snapshot snapshot(evaluation);
    if (candidate && snapshot.placeOf(*candidate) == snapshot.candidates.size()) {
        throw BadInput(fmt::format("cannot judge {}: the evaluation has no such candidate. Name one of: {}.",
                                   quote(*candidate), join(snapshot.candidates, ", ")));
    }
    return scorecardOf(termsOf(evaluation), snapshot.sets, candidate ? std::vector{*candidate} : snapshot.candidates,
                       standingsFrom(snapshot));
}

} // namespace fg

#include "core/analysis/ladder.h"

#include "core/analysis/emphasis.h"
#include "core/record/job_facts.h"
#include "core/record/scales.h"
#include "core/record/scenario_runs.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace fg {
namespace {

/// A trace is the same work on any number of nodes, so it has no efficiency of scaling.
bool hasLadder(const Run& run)
{
    return run.counts() && !run.sweep && run.lead().kind != "command" && run.lead().kind != "trace" && !inScenario(run);
}

bool sameWorkload(const Run& one, const Run& other)
{
    return one.lead().workload == other.lead().workload && sameWorkAtAnyScale(one, other);
}

/// The last run of each workload, in the order in which they first ran. One on a single node does not say
/// whether nodes meet, so it gives way to the same work on more.
std::vector<const Run*> lastRuns(std::span<const Run> runs)
{
    std::vector<const Run*> last;
    for (const Run& run : runs | std::views::filter(hasLadder)) {
        const auto known =
            std::ranges::find(last, run.lead().workload, [](const Run* each) { return each->lead().workload; });
        if (known == last.end()) {
            last.push_back(&run);
        } else if (run.nodes.size() > 1 || !sameWorkload(run, **known)) {
            *known = &run;
        }
    }
    return last;
}

std::optional<NodeNeed> needIn(const MatchedSet& set, const Metric& rate, std::span<const Requirement> requirements)
{
    std::optional<NodeNeed> need;
    for (const Requirement& each : requirements) {
        if (each.ofWorstNode && each.atLeast && each.metric && each.metric->name() == rate.name() &&
            each.concerns(set) && *each.atLeast > need.value_or(NodeNeed{}).rate) {
            need = {*each.atLeast, NodeNeed::Source::Requirement};
        }
    }
    return need ? need : needOf(set.sample());
}

std::optional<Estimate> efficiencyOf(const Rung& rung, const Rung& first, const Metric& rate)
{
    if (first.total <= 0) {
        return std::nullopt;
    }
    const double toPercent = 100 * static_cast<double>(first.nodes) / static_cast<double>(rung.nodes);
    Estimate estimate = contrast(rate, first.standing->values(rate), rung.standing->values(rate))
                            .ratio.value_or(Estimate{rung.total / first.total});
    estimate.value *= toPercent;
    if (estimate.bounds) {
        estimate.bounds = {estimate.bounds->low * toPercent, estimate.bounds->high * toPercent};
    }
    return estimate;
}

void addRungs(Ladder& ladder, const Run& last, const LadderSources& sources)
{
    // Sets come by their number of nodes, and among equals the newest first.
    for (const MatchedSet& set : sources.sets) {
        const Entry* entry = set.entryOf(ladder.candidate);
        const std::size_t nodes = set.sample().nodes.size();
        if (set.workload != ladder.workload || !sameWorkAtAnyScale(set.sample(), last) || entry == nullptr ||
            !entry->counts() || (!ladder.rungs.empty() && ladder.rungs.back().nodes == nodes)) {
            continue;
        }
        const Standing& standing = sources.standingsOf(set).at(entry - set.entries.data());
        Rung rung{.set = &set,
                  .standing = &standing,
                  .nodes = nodes,
                  .total = ladder.rate.of(standing.pooled).value_or(0),
                  .need = needIn(set, ladder.rate, sources.requirements)};
        rung.spread = spreadOf(standing.repeats, ladder.rate, ladder.tail, rung.need);
        rung.efficiency = ladder.rungs.empty() ? std::nullopt : efficiencyOf(rung, ladder.rungs.front(), ladder.rate);
        ladder.simulated = ladder.simulated || standing.run().simulated();
        ladder.rungs.push_back(std::move(rung));
    }
}

void addAlone(Ladder& ladder, const Run& last, const LadderSources& sources)
{
    std::vector<Result> results;
    std::set<std::pair<std::string, int>> seen;
    for (const Run& run : sources.runs | std::views::reverse) {
        if (run.scale == eachAlone && run.counts() && run.candidate == ladder.candidate && sameWorkload(run, last) &&
            (results.empty() || results.front().run.lead().path == run.lead().path) &&
            seen.emplace(run.nodes.front().host, run.repeat).second) {
            results.push_back(sources.resultOf(run));
            ladder.simulated = ladder.simulated || run.simulated();
        }
    }
    ladder.needAlone = needOf(last);
    ladder.alone = spreadOf(results, ladder.rate, ladder.tail, ladder.needAlone);
}

} // namespace

const Rung* Ladder::bend() const
{
    const auto found = std::ranges::find_if(
        rungs, [](const Rung& rung) { return rung.efficiency && std::round(rung.efficiency->value) < keepsUpFrom; });
    return found == rungs.end() ? nullptr : &*found;
}

std::vector<Ladder> findLadders(const LadderSources& sources)
{
    std::vector<Ladder> ladders;
    for (const Run* last : lastRuns(sources.runs)) {
        const Emphasis emphasis = emphasisOf(*last);
        const std::optional<Metric> rate = Metric::named(emphasis.rate);
        const std::optional<Metric> tail = Metric::named(emphasis.latency + ".p99");
        if (!rate || !tail) {
            continue;
        }
        for (const std::string& candidate : sources.candidates) {
            Ladder ladder{.workload = last->lead().workload, .candidate = candidate, .rate = *rate, .tail = *tail};
            addRungs(ladder, *last, sources);
            addAlone(ladder, *last, sources);
            if (!ladder.rungs.empty() || !ladder.alone.nodes.empty()) {
                ladders.push_back(std::move(ladder));
            }
        }
    }
    return ladders;
}

} // namespace fg

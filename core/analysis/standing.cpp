#include "core/analysis/standing.h"

#include "core/analysis/badness.h"
#include "core/analysis/participants.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {

namespace {

bool failed(const Run& run)
{
    return run.state == RunState::Failed && !run.exclusion;
}

Caveat whyLeftOut(const Run& run, const Run& shown)
{
    if (run.exclusion) {
        return {"excluded_run", fmt::format("Run {} is excluded: {}", run.id, *run.exclusion)};
    }
    if (failed(run)) {
        return {"failed_run", fmt::format("Run {} failed. {}", run.id, run.error)};
    }
    return {"moved", fmt::format("Run {} used another path or other nodes, and is left out. These figures are from {}; "
                                 "exclude their runs to see the earlier ones.",
                                 run.id, shown.lead().path)};
}

/// Each repeat ends with operations in flight, and the pool's unfinished work is that of all.
void addRepeat(Interval& pool, const Interval& repeat)
{
    const std::uint64_t inFlight = pool.flow.inFlight + repeat.flow.inFlight;
    pool.append(repeat);
    pool.flow.inFlight = inFlight;
}

/// Whether `better` still is when each of its repeats is charged the rest of a pause that its end cut off.
bool outlastsItsPauses(const Metric& stall, const Standing& better, const Standing& worse)
{
    std::vector<double> charged;
    for (const Result& repeat : better.repeats) {
        if (const std::optional<double> value = stall.withRestOfPause(repeat.pooled)) {
            charged.push_back(*value);
        }
    }
    return contrast(stall, worse.values(stall), charged).verdict == Verdict::Better;
}

/// Whether two rates differ by no more than the operations that the runs' ends cut off, as those of paced work do.
bool differsOnlyAtTheEdges(const Metric& metric, const Standing& one, const Standing& other)
{
    // Any more unfinished work than this is a backlog, and so a finding.
    constexpr double mostAtTheEdges = 0.01;
    const auto edgeShare = [&](const Standing& side) {
        const auto tally = side.pooled.ops.find(metric.operation());
        return tally == side.pooled.ops.end() || tally->second.count == 0
                   ? 0.0
                   : static_cast<double>(tally->second.unfinished) / static_cast<double>(tally->second.count);
    };
    const double first = metric.of(one.pooled).value_or(0);
    const double second = metric.of(other.pooled).value_or(0);
    // As many again were cut off at the start.
    const double slack = std::min(2 * (edgeShare(one) + edgeShare(other)), mostAtTheEdges);
    return !metric.lowerIsBetter() && std::abs(first - second) < slack * std::max(first, second);
}

} // namespace

Standing::Standing(std::vector<Result> results, std::vector<const Run*> others)
    : repeats(std::move(results)), leftOut(std::move(others))
{
    for (const Result& repeat : repeats) {
        addRepeat(pooled, repeat.pooled);
    }
}

std::vector<double> Standing::values(const Metric& metric) const
{
    std::vector<double> known;
    for (const Result& repeat : repeats) {
        if (const std::optional<double> value = metric.of(repeat.pooled)) {
            known.push_back(*value);
        }
    }
    return known;
}

bool Standing::isLowerBound(const Metric& metric) const
{
    return metric.isLowerBound(pooled) ||
           std::ranges::any_of(repeats, [&](const Result& repeat) { return metric.isLowerBound(repeat.pooled); });
}

std::string Standing::text(const Metric& metric) const
{
    return (isLowerBound(metric) && !metric.isLowerBound(pooled) ? "≥ " : "") + metric.text(pooled);
}

std::optional<Standing::WorstNode> Standing::worstNode(const Metric& metric) const
{
    std::map<std::string, Interval> byHost;
    for (const Result& repeat : repeats) {
        for (std::size_t node = 0; node < std::min(repeat.nodes.size(), workingNodes(repeat.run)); ++node) {
            addRepeat(byHost[repeat.run.nodes.at(node).host], repeat.nodes[node]);
        }
    }
    std::optional<WorstNode> worst;
    double worstRank = 0;
    for (const auto& [host, own] : byHost) {
        const std::optional<double> value = metric.of(own);
        if (!value) {
            continue;
        }
        if (const double rank = badnessOf(metric, *value, own); !worst || rank > worstRank) {
            worst = {host, *value, metric.isLowerBound(own)};
            worstRank = rank;
        }
    }
    return worst;
}

std::string Standing::worstNodeText(const Metric& metric) const
{
    const std::optional<WorstNode> worst = workingNodes(run()) > 1 ? worstNode(metric) : std::nullopt;
    return worst ? worst->host + (worst->lowerBound ? ": ≥ " : ": ") + format(worst->value, metric.unit()) : "";
}

bool Standing::hasFailed() const
{
    return failed(run()) || std::ranges::any_of(leftOut, [](const Run* other) { return failed(*other); });
}

std::vector<Caveat> Standing::caveats() const
{
    std::vector<Caveat> all;
    const auto add = [&](const Caveat& caveat) {
        if (std::ranges::find(all, caveat.code, &Caveat::code) == all.end()) {
            all.push_back(caveat);
        }
    };
    if (failed(run())) {
        add(whyLeftOut(run(), run()));
    }
    for (const Run* other : leftOut) {
        // Every one is named, or best of several tries could pass for one unlucky run.
        const Caveat caveat = whyLeftOut(*other, run());
        if (const auto first = std::ranges::find(all, caveat.code, &Caveat::code); first == all.end()) {
            all.push_back(caveat);
        } else {
            const bool alike =
                caveat.code == "moved" || (!other->exclusion && first->message.find(other->error) != std::string::npos);
            first->message += alike ? fmt::format(" Run {} too.", other->id)
                                    : (first->message.ends_with('.') ? " " : ". ") + caveat.message;
        }
    }
    for (const Result& repeat : repeats) {
        std::ranges::for_each(caveatsOf(repeat), add);
    }
    return all;
}

bool isOfLocalDisks(const Metric& metric, const Run& run)
{
    return isStaged(run) && (metric.operation().starts_with("read") || metric.operation() == "open");
}

Contrast contrast(const Metric& metric, const Standing& baseline, const Standing& candidate)
{
    Contrast result = contrast(metric, baseline.values(metric), candidate.values(metric));
    result.baselineIsLowerBound = baseline.isLowerBound(metric);
    result.candidateIsLowerBound = candidate.isLowerBound(metric);
    const bool wins = result.verdict == Verdict::Better;
    const Standing& better = wins ? candidate : baseline;
    const bool unproven = metric.unit() == Unit::Percent
                              ? !outlastsItsPauses(metric, better, wins ? baseline : candidate)
                              : better.isLowerBound(metric);
    if (unproven || usesNullEngine(baseline.run()) || isOfLocalDisks(metric, baseline.run()) ||
        !metric.meansSomething() || differsOnlyAtTheEdges(metric, baseline, candidate)) {
        result.verdict = Verdict::Unclear;
    }
    return result;
}

} // namespace fg

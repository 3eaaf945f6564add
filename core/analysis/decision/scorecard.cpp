#include "core/analysis/decision/scorecard.h"

#include "core/analysis/bucket_fit.h"
#include "core/analysis/bucket_traffic.h"
#include "core/analysis/decision/precedence.h"
#include "core/analysis/participants.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

Judgement unproven(Obstacle obstacle)
{
    return {.obstacles = {std::move(obstacle)}};
}

Obstacle whyNothingRan(const Requirement& requirement)
{
    const std::string workload = quote(requirement.workload);
    if (requirement.scale.empty()) {
        return {"not_run", "not run",
                fmt::format("{} has not run, and a search's trials do not count. Run the plan.", workload)};
    }
    return {"not_run", "not run",
            fmt::format("{0} has not run at {1} scale. Run the plan, with \"{1}\" among its scales.", workload,
                        requirement.scale)};
}

bool isBucketIn(std::span<const MatchedSet> sets, const std::string& candidate)
{
    return std::ranges::any_of(sets, [&](const MatchedSet& set) {
        const Entry* entry = set.entryOf(candidate);
        return entry != nullptr && entry->counts() && isInBucket(*entry->runs.front());
    });
}

Obstacle whyMissing(const Case& one, const std::string& candidate, bool isBucket)
{
    const Run* asked = one.set != nullptr ? &one.set->sample() : one.latest;
    if (const std::string cause = isBucket && asked != nullptr ? obstacleToBuckets(*asked) : ""; !cause.empty()) {
        return {"not_run", "not for buckets",
                fmt::format("It is a bucket, and cannot run {} as it is. Change the workload, or set the requirement "
                            "on another. The obstacle is {}",
                            quote(one.workload), cause)};
    }
    const auto other = std::ranges::find_if(one.superseded, [&](const MatchedSet* set) {
        const Entry* entry = set->entryOf(candidate);
        return entry != nullptr && entry->counts();
    });
    if (other != one.superseded.end()) {
        if (const Run& run = (*other)->sample(); one.set != nullptr &&
                                                 run.nodes.size() != one.set->sample().nodes.size() &&
                                                 onOtherClients(run, one.set->sample())) {
            return {"other_settings", "other clients",
                    fmt::format("Its {} scale had {}, and that of the others {}. Give it as many clients, or set the "
                                "requirement on a number of nodes that all have.",
                                one.scale, plural(run.nodes.size(), "node"), one.set->sample().nodes.size())};
        }
        const SettingTexts own = conditionsOf((*other)->sample());
        SettingTexts latest = conditionsOf(one.set != nullptr ? one.set->sample() : *one.latest);
        latest["nodes"] = one.set != nullptr ? latest["nodes"] : own.at("nodes");
        if (const std::string variant = variantAmong(own, std::array{latest}); !variant.empty()) {
            return {"other_settings", "other settings",
                    fmt::format("It ran {} at {} scale with {}, and the latest runs differ in that. Run the plan on it "
                                "again, or exclude those runs.",
                                quote(one.workload), one.scale, variant)};
        }
    }
    return {"not_run", "not run",
            fmt::format("It has not run {} at {} scale. Run the plan on it.", quote(one.workload), one.scale)};
}

/// How far the value is past the limit, which is negative within it. What has no value comes before all others.
double excessOf(const Judgement& judgement, const Requirement& requirement)
{
    if (!judgement.value) {
        return INFINITY;
    }
    return std::max(*judgement.value - requirement.atMost.value_or(INFINITY),
                    requirement.atLeast.value_or(-INFINITY) - *judgement.value);
}

std::optional<WhenSet> timingOf(const Term& term, std::span<const Run* const> runs)
{
    if (runs.empty()) {
        return std::nullopt;
    }
    const auto later = std::ranges::count_if(runs, [&](const Run* run) { return wasSetBefore(term, *run); });
    if (later == 0) {
        return WhenSet::After;
    }
    return later == std::ssize(runs) ? WhenSet::Before : WhenSet::During;
}

Ruling ruleOn(const Requirement& requirement, std::span<const Case> cases, const std::string& candidate, bool isBucket,
              const StandingsOf& standingsOf)
{
    Ruling ruling{.workload = requirement.workload, .scale = requirement.scale};
    if (!requirement.metric) {
        ruling.judgement = unproven({"unreadable", "cannot be read",
                                     "This version cannot read its metric or its limit. Correct it, or upgrade."});
        return ruling;
    }
    ruling.judgement = unproven(whyNothingRan(requirement));
    const auto gravity = [&](const Judgement& each) { return std::pair(each.outcome, excessOf(each, requirement)); };
    std::vector<const Run*> runs;
    for (const Case& one : cases) {
        const Entry* entry = one.set != nullptr ? one.set->entryOf(candidate) : nullptr;
        Judgement judgement = entry == nullptr ? unproven(whyMissing(one, candidate, isBucket))
                                               : judge(requirement, standingsOf(*one.set).at(static_cast<std::size_t>(
                                                                        entry - one.set->entries.data())));
        if (&one == cases.data() || gravity(judgement) >= gravity(ruling.judgement)) {
            ruling = {std::move(judgement), one.workload, one.scale, one.set != nullptr ? one.set->key : ""};
        }
        if (entry != nullptr) {
            runs.insert(runs.end(), entry->runs.begin(), entry->runs.end());
            runs.insert(runs.end(), entry->leftOut.begin(), entry->leftOut.end());
        }
    }
    ruling.timing = timingOf(requirement.term, runs);
    ruling.excludedRuns = static_cast<std::size_t>(
        std::ranges::count_if(runs, [](const Run* run) { return run->exclusion.has_value(); }));
    return ruling;
}

} // namespace

std::string_view nameOf(WhenSet timing)
{
    return std::to_array<std::string_view>({"before", "during", "after"}).at(static_cast<std::size_t>(timing));
}

Ruling rule(const Requirement& requirement, std::span<const Case> cases, const std::string& candidate,
            const StandingsOf& standingsOf)
{
    return ruleOn(requirement, cases, candidate, false, standingsOf);
}

Outcome Score::outcome() const
{
    if (failed > 0) {
        return Outcome::Fail;
    }
    return unproven > 0 || passed == 0 ? Outcome::Unproven : Outcome::Pass;
}

std::string Score::text() const
{
    std::vector<std::string> parts;
    for (const auto& [count, verdict] :
         {std::pair{passed, Outcome::Pass}, {failed, Outcome::Fail}, {unproven, Outcome::Unproven}}) {
        if (count > 0) {
            parts.push_back(fmt::format("{} {}", count, nameOf(verdict)));
        }
    }
    return join(parts, ", ");
}

bool Scorecard::allPass() const
{
    return !scores.empty() &&
           std::ranges::all_of(scores, [](const Score& score) { return score.outcome() == Outcome::Pass; });
}

Scorecard scorecardOf(const Terms& terms, std::span<const MatchedSet> sets, std::span<const std::string> candidates,
                      const StandingsOf& standingsOf)
{
    Scorecard card;
    std::ranges::transform(candidates, std::back_inserter(card.scores),
                           [](const std::string& name) { return Score{name}; });
    for (const Requirement& requirement : requirementsIn(terms)) {
        const std::vector<Case> cases = casesToJudge(requirement, sets, standingsOf);
        Scorecard::Line& line = card.lines.emplace_back(Scorecard::Line{requirement, cases.size()});
        for (Score& score : card.scores) {
            const bool isBucket = isBucketIn(sets, score.candidate);
            const Judgement& judgement =
                line.rulings.emplace_back(ruleOn(requirement, cases, score.candidate, isBucket, standingsOf)).judgement;
            score.passed += judgement.outcome == Outcome::Pass ? 1 : 0;
            score.failed += judgement.outcome == Outcome::Fail ? 1 : 0;
            score.unproven += judgement.outcome == Outcome::Unproven ? 1 : 0;
            score.simulated = score.simulated || judgement.simulated;
        }
    }
    return card;
}

} // namespace fg

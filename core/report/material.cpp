#include "core/report/material.h"

#include "core/decision/wording.h"
#include "core/query/cards.h"
#include "core/query/choices.h"
#include "core/query/summary.h"
#include "core/record/scenario_runs.h"

#include <algorithm>

namespace fg {

std::size_t Matchup::contenders() const
{
    return std::ranges::count_if(standings, &Run::counts, &Standing::run);
}

const Standing* Matchup::standingOf(const std::string& candidate) const
{
    return baselineAmong(standings, candidate);
}

std::string Matchup::where() const
{
    return scaleText(set->scale, sample().nodes.size()) + (set->variant.empty() ? "" : " (" + set->variant + ")");
}

Material::Material(const Grounds& basis, Term makeUp, std::stop_token stop)
    : Origins(basis),
      report(std::move(makeUp)),
      digests(digestsToPrint(basis.evaluation)),
      unmatched(findUnmatched(snapshot.sets)),
      stop_(std::move(stop))
{
    std::ranges::move(findUnmatched(snapshot.searches), std::back_inserter(unmatched));
    for (const Run& run : snapshot.runs) {
        mostNodes = std::max(mostNodes, run.counts() ? run.nodes.size() : 0);
    }
    for (const MatchedSet* set : snapshot.setsAndTrials()) {
        proceed();
        for (const Standing& standing : grounds.standingsIn(*set)) {
            for (const Result& repeat : standing.repeats) {
                compared_[{repeat.run.id, repeat.run.leadStream}] = &repeat;
            }
        }
    }
    readSubjects();
    sweeps = sweepViewsIn(snapshot);
    proceed();
    searches = searchViewsIn(snapshot);
}

void Material::readSubjects()
{
    for (const Choice& choice : choicesAmong(snapshot.sets)) {
        proceed();
        if (!choice.values.empty()) {
            continue;
        }
        const MatchedSet& set = *std::ranges::find(snapshot.sets, choice.key, &MatchedSet::key);
        // These have sections of their own, and must not count as one more workload that a candidate leads on.
        if (inScenario(set.sample())) {
            continue;
        }
        Matchup matchup{.set = &set, .standings = grounds.standingsIn(set), .metrics = cardMetrics(set.sample())};
        const Standing* baseline = baselineIn(matchup.standings);
        matchup.view = summarise(snapshot, set, matchup.standings, matchup.metrics,
                                 baseline != nullptr ? std::optional(baseline->run().candidate) : std::nullopt);
        const auto subject = std::ranges::find(subjects, set.workload, &Subject::name);
        (subject != subjects.end() ? *subject : subjects.emplace_back(Subject{set.workload}))
            .matchups.push_back(std::move(matchup));
    }
    for (Subject& subject : subjects) {
        std::ranges::stable_sort(subject.matchups, std::greater(), [](const Matchup& each) {
            return std::tuple(std::min<std::size_t>(each.contenders(), 2), each.sample().nodes.size(),
                              each.contenders());
        });
    }
}

void Material::proceed() const
{
    if (stop_.stop_requested()) {
        throw Cancelled();
    }
}

const Standing* Material::baselineIn(std::span<const Standing> standings) const
{
    const Standing* chosen = baselineToShow(standings, report.text("baseline"));
    return chosen != nullptr ? chosen : baselineToShow(standings, std::nullopt);
}

const Result& Material::resultOf(const Run& run) const
{
    if (const auto known = compared_.find({run.id, run.leadStream}); known != compared_.end()) {
        return *known->second;
    }
    proceed();
    const auto read = others_.find(&run);
    return read != others_.end() ? read->second : others_[&run] = snapshot.resultOf(run);
}

} // namespace fg

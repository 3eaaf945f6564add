#include "core/analysis/leader.h"
#include "core/analysis/stall_words.h"
#include "core/analysis/standing.h"
#include "core/analysis/validity.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr const char* nothingComplete = "No run has completed here, so there is nothing to compare.";

struct Ranked {
    const Standing* standing;
    double value;

    [[nodiscard]] const std::string& name() const { return standing->run().candidate; }
};

std::vector<Ranked> rank(std::span<const Standing> standings, const Metric& metric)
{
    std::vector<Ranked> ranking;
    std::ranges::transform(rankedOn(metric, standings), std::back_inserter(ranking),
                           [&](const Standing* each) { return Ranked{each, metric.of(each->pooled).value_or(0)}; });
    return ranking;
}

std::string lead(const Metric& metric, std::span<const Ranked> ranking)
{
    const Ranked& best = ranking.front();
    const std::string own = best.standing->text(metric);
    const auto valueOn = [&](const Ranked& other) { return other.standing->text(metric) + " on " + other.name(); };
    std::string theirs = valueOn(ranking[1]);
    if (ranking.size() > 2) {
        theirs = (ranking.size() == 3 ? theirs + " and " : "between " + theirs + " and ") + valueOn(ranking.back());
    }
    if (metric.statistic() == "stall") {
        return fmt::format("{} stalls {} {} of the time, against {}.", best.name(),
                           plural(gpuCount(best.standing->run()), gpuNounOf(best.standing->run())), own, theirs);
    }
    std::string_view adjective = metric.lowerIsBetter() ? "low" : "high";
    if (metric.phrase().ends_with(" time")) {
        adjective = "short";
    }
    return fmt::format("{} has the {}{} {}: {}, against {}.", best.name(), adjective,
                       ranking.size() == 2 ? "er" : "est", phraseOf(metric, best.standing->run()), own, theirs);
}

/// Why no lead is claimed.
std::string_view doubt(const Metric& metric, const Ranked& best, const Ranked& rival)
{
    if (usesNullEngine(best.standing->run())) {
        return "The null engine cannot show a difference";
    }
    if (isOfLocalDisks(metric, best.standing->run())) {
        return "A staged copy cannot show a difference";
    }
    if (best.standing->isLowerBound(metric)) {
        return "A lower bound cannot show a difference";
    }
    if (std::min(best.standing->repeats.size(), rival.standing->repeats.size()) < 2) {
        return "One repeat cannot show a difference";
    }
    return farApart(metric, best.value, rival.value) ? "The repeats vary too much to prove a difference"
                                                     : "There is no clear difference";
}

std::string sentence(const Metric& metric, std::span<const Ranked> ranking)
{
    const std::string label = phraseOf(metric, ranking.front().standing->run());
    const Ranked& best = ranking.front();
    const std::string value = best.standing->text(metric);
    if (ranking.size() == 1) {
        return fmt::format("Only {} has complete runs here: its {} is {}.", best.name(), label, value);
    }
    const auto beaten = [&](const Ranked& other) {
        return contrast(metric, *other.standing, *best.standing).verdict == Verdict::Better;
    };
    // A lead is claimed only if it holds against every other candidate.
    const auto rival = std::find_if_not(ranking.begin() + 1, ranking.end(), beaten);
    if (rival == ranking.end()) {
        return lead(metric, ranking);
    }
    const Ranked& last = ranking.back();
    // The furthest is named even if it has no clear place, or the two would seem to be all there is.
    const std::string furthest = fmt::format("; {} is {}worse ({})", last.name(), beaten(last) ? "" : "not proven ",
                                             last.standing->text(metric));
    return fmt::format("{} in {} between {} ({}) and {} ({}){}.", doubt(metric, best, *rival), label, best.name(),
                       value, rival->name(), rival->standing->text(metric), &last == &*rival ? "" : furthest);
}

/// The serious caveat that every repeat has, in words. The null engine has its own sentence.
std::string whyInvalid(const Standing& standing)
{
    std::string code;
    for (const Result& repeat : standing.repeats) {
        const std::vector<Caveat> caveats = usesNullEngine(repeat.run) ? std::vector<Caveat>() : caveatsOf(repeat);
        const auto serious =
            std::ranges::find_if(caveats, [&](const Caveat& each) { return isSerious(each.code, repeat.run); });
        if (serious == caveats.end()) {
            return "";
        }
        code = serious->code;
    }
    return code == "cache_served" ? "served from memory" : replaceAll(code, "_", " ");
}

/// In the same sentence, which is often quoted alone.
std::string withInvalidRuns(std::string found, std::span<const Ranked> ranking)
{
    std::vector<std::string> invalid;
    for (const Ranked& each : ranking) {
        if (const std::string why = whyInvalid(*each.standing); !why.empty()) {
            invalid.push_back(fmt::format("{} ({})", each.name(), why));
        }
    }
    if (!invalid.empty()) {
        found.insert(found.size() - 1, fmt::format(", but all runs are invalid on {}", join(invalid, " and on ")));
    }
    return found;
}

} // namespace

std::string finding(std::span<const Standing> standings)
{
    const std::optional<Metric> metric =
        standings.empty() ? std::nullopt : Metric::named(standings.front().run().lead().governingMetric);
    return metric ? finding(standings, *metric) : nothingComplete;
}

std::string finding(std::span<const Standing> standings, const Metric& metric)
{
    const std::vector<Ranked> ranking = rank(standings, metric);
    if (ranking.empty()) {
        return std::ranges::any_of(standings, &Run::counts, &Standing::run)
                   ? fmt::format("No run here measured {}.", plainPhraseOf(metric))
                   : nothingComplete;
    }
    std::vector<std::string> failing;
    for (const Standing& standing : standings) {
        if (standing.hasFailed()) {
            failing.push_back(standing.run().candidate);
        }
    }
    const bool othersLackIt = ranking.size() == 1 && std::ranges::count_if(standings, &Run::counts, &Standing::run) > 1;
    const std::string found =
        othersLackIt ? fmt::format("Only {} has a {} here: {}.", ranking.front().name(),
                                   phraseOf(metric, standings.front().run()), ranking.front().standing->text(metric))
                     : sentence(metric, ranking);
    return withInvalidRuns(found, ranking) +
           (isStaged(standings.front().run()) ? " All reads were of local disks." : "") + failureNote(failing);
}

std::string failureNote(std::span<const std::string> candidates)
{
    return candidates.empty() ? "" : fmt::format(" A run failed on {}.", join(candidates, " and on "));
}

} // namespace fg

#include "core/analysis/interference.h"

#include "core/analysis/emphasis.h"
#include "core/measure/units.h"
#include "core/record/scenario_runs.h"

#include <algorithm>

namespace fg {
namespace {

/// Under this share of what it could have had, a neighbour was no longer the same disturbance.
constexpr double fairShare = 0.8;

bool isMeasuredByScenario(const Run& run)
{
    return run.leadStream == 0 && scenarioFact(run, fact::scenarioPart) == fact::partBeside;
}

bool ranAlone(const Run& member, const Run& other)
{
    const bool ownHalf = isMeasuredByScenario(member);
    const auto conditions = [&](const Run& run) {
        SettingTexts texts = conditionsOf(run);
        texts.erase("mix");
        // A mix gives its members one warm-up and duration, as a scenario does its neighbour.
        if (!ownHalf) {
            texts.erase("warmup");
            texts.erase("duration");
        }
        return texts;
    };
    const bool belongs = ownHalf
                             ? scenarioFact(other, fact::scenarioPart) == fact::partAlone &&
                                   scenarioFact(other, fact::scenarioName) == scenarioFact(member, fact::scenarioName)
                             : !inScenario(other);
    // Where two scales have the same nodes, each has halves of its own.
    return belongs && other.streams.size() == 1 && (!ownHalf || other.scale == member.scale) &&
           samePlace(member, other) && conditions(member) == conditions(other);
}

/// Null unless `fits` finds an entry.
template <class Fits>
const Standing* standingWhere(std::span<const MatchedSet> sets, const StandingsOf& standingsOf, Fits fits)
{
    for (const MatchedSet& set : sets) {
        if (const auto entry = std::ranges::find_if(set.entries, fits); entry != set.entries.end()) {
            return &standingsOf(set).at(static_cast<std::size_t>(entry - set.entries.begin()));
        }
    }
    return nullptr;
}

const Standing* standingAlone(const Run& member, std::span<const MatchedSet> sets, const StandingsOf& standingsOf)
{
    const Entry* alone = aloneOf(member, sets);
    return standingWhere(sets, standingsOf, [&](const Entry& entry) { return &entry == alone; });
}

Metric rateOf(const Run& run)
{
    return Metric::named(emphasisOf(run).rate).value();
}

std::optional<Neighbour> neighbourOf(const Run& run, std::span<const MatchedSet> sets, const StandingsOf& standingsOf)
{
    const Standing* beside = standingWhere(sets, standingsOf, [&](const Entry& entry) {
        return std::ranges::any_of(entry.runs,
                                   [&](const Run* other) { return other->id == run.id && other->leadStream == 1; });
    });
    if (beside == nullptr) {
        return std::nullopt;
    }
    return Neighbour{rateOf(beside->run()), beside, standingAlone(beside->run(), sets, standingsOf)};
}

/// None for work that is not paced.
std::optional<double> shareOfAskedRate(const Standing& standing)
{
    const Run& run = standing.run();
    const std::optional<WorkloadSettings> settings = settingsOf(run);
    if (run.lead().kind != "block" || !settings || !settings->isSet("rate")) {
        return std::nullopt;
    }
    const std::string& inBytes = settings->notation("rate");
    const std::string statistic = inBytes.empty() ? ".iops" : ".throughput";
    const std::uint64_t asked = inBytes.empty() ? settings->count("rate") : parseByteRate(inBytes).count;
    const double got = valueOf("read" + statistic, standing.pooled).value_or(0) +
                       valueOf("write" + statistic, standing.pooled).value_or(0);
    return got / static_cast<double>(asked * run.nodes.size());
}

void weigh(Neighbour& neighbour, std::span<const Exposure> all)
{
    using enum Neighbour::Yardstick;
    const auto consider = [&](Neighbour::Yardstick yardstick, std::optional<double> share, const std::string& rival) {
        if (share && (neighbour.yardstick == None || *share < neighbour.share)) {
            neighbour.yardstick = yardstick;
            neighbour.share = *share;
            neighbour.rival = rival;
        }
    };
    const auto shareOf = [&](const Standing& other) {
        const double theirs = neighbour.rate.of(other.pooled).value_or(0);
        return theirs > 0 ? std::optional(neighbour.rate.of(neighbour.beside->pooled).value_or(0) / theirs)
                          : std::nullopt;
    };
    consider(AskedRate, shareOfAskedRate(*neighbour.beside), "");
    if (neighbour.alone != nullptr) {
        consider(Alone, shareOf(*neighbour.alone), "");
    }
    for (const Exposure& other : all) {
        if (other.neighbour && other.neighbour->beside != neighbour.beside) {
            const std::optional<double> share = shareOf(*other.neighbour->beside);
            consider(Rival, share < fairShare ? share : std::nullopt, other.candidate());
        }
    }
}

std::vector<Metric> metricsOf(const Interference& one)
{
    const Run& run = one.set->sample();
    std::vector<std::string> names{run.lead().governingMetric};
    const auto occurred = [&](const char* operation) {
        return std::ranges::any_of(one.exposures,
                                   [&](const Exposure& each) { return each.alone->pooled.ops.contains(operation); });
    };
    if (run.lead().kind == "command") {
        if (occurred("collective")) {
            names.insert(names.end(), {"collective.throughput", "collective.p50"});
        }
        names.emplace_back("command.p50");
    } else {
        // The median shows a neighbour that is always there, and the tail one that comes and goes.
        for (const std::string operation : {"step", "collective"}) {
            if (occurred(operation.c_str())) {
                names.insert(names.end(), {operation + ".p50", operation + ".p99"});
            }
        }
    }
    names.insert(names.end(), {one.tail.name(), one.rate.name()});
    std::vector<Metric> metrics;
    for (const std::string& name : names) {
        const std::optional<Metric> metric = Metric::named(name);
        if (metric && std::ranges::find(metrics, name, &Metric::name) == metrics.end()) {
            metrics.push_back(*metric);
        }
    }
    return metrics;
}

Interference interferenceIn(const MatchedSet& set, std::span<const MatchedSet> sets, const StandingsOf& standingsOf)
{
    const Run& sample = set.sample();
    const bool isScenario = inScenario(sample);
    Interference one{.scenario = scenarioFact(sample, fact::scenarioName),
                     .beside = scenarioFact(sample, fact::scenarioBeside),
                     .workload = isScenario ? scenarioFact(sample, fact::scenarioWorkload) : set.workload,
                     .set = &set,
                     .tail = Metric::named(emphasisOf(sample).latency + ".p99").value(),
                     .rate = rateOf(sample)};
    for (std::size_t place = 0; place < set.entries.size(); ++place) {
        const Entry& entry = set.entries[place];
        const Run& run = *entry.runs.front();
        if (const Standing* alone = entry.counts() ? standingAlone(run, sets, standingsOf) : nullptr) {
            one.exposures.push_back(
                {alone, &standingsOf(set).at(place), isScenario ? neighbourOf(run, sets, standingsOf) : std::nullopt});
        } else {
            one.incomplete.push_back(entry.candidate);
        }
    }
    for (Exposure& exposure : one.exposures) {
        if (exposure.neighbour) {
            weigh(*exposure.neighbour, one.exposures);
        }
    }
    one.metrics = metricsOf(one);
    return one;
}

} // namespace

const Entry* aloneOf(const Run& member, std::span<const MatchedSet> sets)
{
    return member.streams.size() > 1 ? counterpartOf(member, sets, ranAlone) : nullptr;
}

bool Neighbour::wasHeldBack() const
{
    return share < fairShare;
}

std::optional<double> Exposure::loss(const Metric& metric) const
{
    const std::optional<double> before = metric.of(alone->pooled);
    const std::optional<double> after = metric.of(beside->pooled);
    if (!before || !after) {
        return std::nullopt;
    }
    if (metric.unit() == Unit::Percent) {
        return (100 - *before) / std::max(100 - *after, 1.0);
    }
    // Storage that delivered nothing has lost most, though by no factor.
    constexpr double nextToNothing = 1e-9;
    const double ratio = std::max(*after, nextToNothing) / std::max(*before, nextToNothing);
    return metric.lowerIsBetter() ? ratio : 1 / ratio;
}

const Exposure* Interference::leastHurt() const
{
    const Exposure* least = nullptr;
    for (const Exposure& each : exposures) {
        if (each.loss(governing()) && (least == nullptr || each.loss(governing()) < least->loss(governing()))) {
            least = &each;
        }
    }
    return least;
}

std::vector<Interference> findInterference(std::span<const MatchedSet> sets, const StandingsOf& standingsOf)
{
    std::vector<Interference> found;
    for (const MatchedSet& set : sets) {
        const Run& run = set.sample();
        if (inScenario(run) ? !isMeasuredByScenario(run) : run.streams.size() < 2) {
            continue;
        }
        if (Interference one = interferenceIn(set, sets, standingsOf); inScenario(run) || !one.exposures.empty()) {
            found.push_back(std::move(one));
        }
    }
    return found;
}

} // namespace fg

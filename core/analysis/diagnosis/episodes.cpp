#include "core/analysis/diagnosis/episodes.h"

#include "core/analysis/diagnosis/long_tail.h"
#include "core/analysis/emphasis.h"
#include "core/analysis/metric.h"
#include "core/analysis/result.h"
#include "core/record/freeze.h"

#include <algorithm>

namespace fg {
namespace {

/// In percent: the stall that a tick must have to be part of an episode, and that which a run must have all along.
constexpr double raisedStall = 10;
constexpr double steadyStall = 5;
/// In points over the run's own, where it stalls all along.
constexpr double stallOverSteady = 30;
constexpr double mostOfTheRun = 0.8;
constexpr Duration leastStalled = 250ms;
constexpr Duration leastStalledOverSteady = 2s;
constexpr Duration shortestTail = 300ms;
constexpr Duration shortestFreeze = 1s;
constexpr Duration longestCalm = 30s;
constexpr Duration enoughCalm = 2s;

double stallOf(const Interval& interval)
{
    static const Metric stall = *Metric::named("gpu.stall");
    return stall.of(interval).value_or(0);
}

Duration shareOf(Duration time, double share)
{
    return Duration(static_cast<std::int64_t>(share * static_cast<double>(time.count())));
}

/// Readers deliver in waves, so steady stall comes in pieces this far apart.
Duration longestLull(const Run& run)
{
    const Duration ticks = std::min<Duration>(2 * run.lead().timeline.interval, 1s);
    const std::optional<WorkloadSettings> settings = run.lead().kind == "training" ? settingsOf(run) : std::nullopt;
    if (!settings) {
        return ticks;
    }
    const auto steps = static_cast<std::int64_t>(settings->count("readers") + 1);
    return std::max(ticks, std::min<Duration>(steps * settings->time("step_time"), 10s));
}

bool syncs(const Run& run)
{
    return run.lead().kind == "checkpoint" || !run.lead().setting("checkpoint.size").empty() ||
           countSetting(run, "fsync_every") > 0 || flushesAtEnd(run);
}

class Surveyor {
public:
    Surveyor(const Run& run, std::span<const Slice> slices)
        : run_(run),
          slices_(slices),
          operation_(emphasisOf(run).latency),
          lull_(longestLull(run)),
          tail_(latencies()),
          freeze_(std::max(shortestFreeze, tail_.limit().value_or(0ns)))
    {
        for (const Slice& slice : slices_) {
            all_.append(slice.measured);
        }
        // Where operations are too few for a usual tail, they may be long ones.
        freeze_ = std::max(freeze_, 4 * latencyIn(all_).percentile(25).value_or(0ns));
    }

    [[nodiscard]] EpisodeSurvey survey(std::size_t most) const
    {
        std::vector<Episode> episodes = find(raisedStall, steadyStall, leastStalled);
        const bool stallsThroughout = isSteady(episodes);
        const double level = stallsThroughout ? stallOf(all_) + stallOverSteady : raisedStall;
        if (stallsThroughout) {
            episodes = find(level, level, leastStalledOverSteady);
        }
        EpisodeSurvey survey{.found = episodes.size()};
        sumUp(survey, episodes, level);
        for (std::size_t place = 0; place < episodes.size(); ++place) {
            findCalm(episodes, place);
        }
        keepWorst(episodes, most);
        if (stallsThroughout || fallsBehind()) {
            Episode whole = episodeOf(0, slices_.size(), stallsThroughout);
            whole.throughout = true;
            survey.episodes.push_back(std::move(whole));
        }
        std::ranges::move(episodes, std::back_inserter(survey.episodes));
        return survey;
    }

    /// Above 1 where the slice has enough in it for an episode.
    [[nodiscard]] double suspicion(const Slice& slice) const
    {
        const Histogram& latency = latencyIn(slice.measured);
        const double beyond = 100.0 * (enoughSamplesBeyond - 1) / std::max(static_cast<double>(latency.count()), 1.0);
        const Duration tenthSlowest = latency.percentile(100 - beyond).value_or(0ns);
        return std::max({toSeconds(tenthSlowest) / toSeconds(tail_.limit().value_or(never)),
                         toSeconds(stalledTime(slice.measured)) / toSeconds(leastStalled),
                         toSeconds(heldFor(slice)) / toSeconds(freeze_)});
    }

private:
    [[nodiscard]] const Histogram& latencyIn(const Interval& interval) const
    {
        static const Histogram none;
        const auto found = interval.ops.find(operation_);
        return found == interval.ops.end() ? none : found->second.latency;
    }

    [[nodiscard]] std::vector<const Histogram*> latencies() const
    {
        std::vector<const Histogram*> all(slices_.size());
        std::ranges::transform(slices_, all.begin(), [&](const Slice& slice) { return &latencyIn(slice.measured); });
        return all;
    }

    [[nodiscard]] Duration interval() const { return run_.lead().timeline.interval; }

    [[nodiscard]] Duration heldFor(const Slice& slice) const
    {
        return frozenFor(slice.measured, interval()).value_or(0ns);
    }

    /// The slice in which a freeze ends has what waited through it.
    [[nodiscard]] Duration frozenIn(std::size_t place) const
    {
        const Interval& measured = slices_[place].measured;
        const Duration longest = latencyIn(measured).max();
        const Duration start = run_.lead().timeline.startOf(measured.tick);
        const Flow earlier = place > 0 ? slices_[place - 1].measured.flow : Flow{};
        const Duration gap =
            std::max(measured.flow.longestGap, std::min(earlier.oldest, earlier.longestGap) +
                                                   measured.flow.firstCompletion.value_or(start) - start);
        const Duration held = std::max(heldFor(slices_[place]), 2 * gap >= longest ? longest : 0ns);
        return held >= freeze_ ? held : 0ns;
    }

    [[nodiscard]] bool isRaised(std::size_t place, double stall) const
    {
        const Slice& slice = slices_[place];
        return stallOf(slice.measured) >= stall || frozenIn(place) > 0ns ||
               heldFor(slice) > tail_.limit().value_or(never) || tail_.isRaised(latencyIn(slice.measured));
    }

    [[nodiscard]] Episode episodeOf(std::size_t first, std::size_t end, bool stalls) const
    {
        Episode episode{.from = slices_[first].measured.tick, .to = slices_[end - 1].end(), .stalls = stalls};
        double harm = 0;
        for (const Slice& slice : slices_.subspan(first, end - first)) {
            episode.measured.append(slice.measured);
            const double own = stalls ? toSeconds(stalledTime(slice.measured))
                                      : static_cast<double>(tail_.slowIn(latencyIn(slice.measured)));
            harm += own;
            episode.harmWhileSaving += slice.saving > 0 ? own : 0;
            episode.saving += slice.saving * toSeconds(slice.measured.length);
        }
        episode.saving /= std::max(toSeconds(episode.measured.length), 1e-9);
        episode.harmWhileSaving = harm > 0 ? episode.harmWhileSaving / harm : episode.saving;
        return episode;
    }

    [[nodiscard]] std::optional<Episode> judge(std::size_t first, std::size_t end, double stall, Duration stalled) const
    {
        Interval sum;
        Duration frozen{};
        for (std::size_t place = first; place < end; ++place) {
            sum.append(slices_[place].measured);
            frozen = std::max(frozen, frozenIn(place));
        }
        Episode episode = episodeOf(first, end, stallOf(sum) >= stall && stalledTime(sum) >= stalled);
        const Histogram& latency = latencyIn(sum);
        episode.hasTail = sum.length >= shortestTail && tail_.standsOut(latency);
        // While all wait for one long fsync, nothing completes either.
        episode.frozen = syncs(run_) && latency.max() < freeze_ ? 0ns : frozen;
        return episode.stalls || episode.hasTail || episode.frozen > 0ns ? std::optional(episode) : std::nullopt;
    }

    [[nodiscard]] std::vector<Episode> find(double raised, double stall, Duration stalled) const
    {
        std::vector<std::pair<std::size_t, std::size_t>> spells;
        for (std::size_t place = 0; place < slices_.size(); ++place) {
            if (!isRaised(place, raised)) {
                continue;
            }
            const bool goesOn =
                !spells.empty() &&
                (slices_[place].measured.tick - slices_[spells.back().second - 1].end()) * interval() <= lull_;
            (goesOn ? spells.back() : spells.emplace_back(place, 0)).second = place + 1;
        }
        std::vector<Episode> episodes;
        for (const auto& [first, end] : spells) {
            if (std::optional<Episode> episode = judge(first, end, stall, stalled)) {
                episodes.push_back(std::move(*episode));
            }
        }
        return episodes;
    }

    [[nodiscard]] bool isSteady(std::span<const Episode> episodes) const
    {
        Duration covered{};
        Duration stalledOtherwise = stalledTime(all_);
        for (const Episode& episode : episodes) {
            covered += episode.measured.length;
            stalledOtherwise -= stalledTime(episode.measured);
        }
        return stallOf(all_) >= steadyStall && stalledTime(all_) >= leastStalled &&
               (covered >= shareOf(all_.length, mostOfTheRun) ||
                stalledOtherwise >= shareOf(all_.length - covered, steadyStall / 100));
    }

    /// Paced work that was still waiting to be sent at the end, and far more of it than a passing queue.
    [[nodiscard]] bool fallsBehind() const
    {
        const auto tally = all_.ops.find(operation_);
        return tally != all_.ops.end() && tally->second.service.count() > 0 &&
               tally->second.unfinished > all_.flow.inFlight + enoughSamplesBeyond &&
               20 * tally->second.unfinished > tally->second.latency.count() &&
               // One that only ends in a freeze kept its pace until then.
               4 * latencyIn(slices_[slices_.size() / 2].measured).max() >= all_.flow.oldest;
    }

    void sumUp(EpisodeSurvey& survey, std::span<const Episode> episodes, double raised) const
    {
        auto next = episodes.begin();
        for (std::size_t place = 0; place < slices_.size(); ++place) {
            const Slice& slice = slices_[place];
            next += next != episodes.end() && next->to <= slice.measured.tick ? 1 : 0;
            const bool within = next != episodes.end() && next->from <= slice.measured.tick;
            (within ? survey.savingInEpisodes : survey.savingOtherwise) += shareOf(slice.measured.length, slice.saving);
            survey.otherwise += within ? 0ns : slice.measured.length;
            if (!within && !isRaised(place, raised)) {
                survey.usual.append(slice.measured);
            }
            if (slice.saving == 0) {
                survey.withoutSaving.append(slice.measured);
            }
        }
    }

    void findCalm(std::span<Episode> episodes, std::size_t place) const
    {
        Episode& episode = episodes[place];
        const std::int64_t most = std::max<std::int64_t>(longestCalm / interval(), 1);
        const std::int64_t earliest = place > 0 ? episodes[place - 1].to : slices_.front().measured.tick;
        const std::int64_t latest = place + 1 < episodes.size() ? episodes[place + 1].from : slices_.back().end();
        const std::int64_t before = std::min(episode.from - earliest, most);
        const std::int64_t after = std::min(latest - episode.to, most);
        const bool looksBack = before * interval() >= enoughCalm || before >= after;
        episode.calmFrom = looksBack ? episode.from - before : episode.to;
        episode.calmTo = looksBack ? episode.from : episode.to + after;
    }

    /// By the time that was lost, or for a tail by how far its slow operations went beyond the limit.
    void keepWorst(std::vector<Episode>& episodes, std::size_t most) const
    {
        if (episodes.size() <= most) {
            return;
        }
        std::ranges::stable_sort(episodes, std::greater{}, [&](const Episode& episode) {
            return std::pair(std::max(stalledTime(episode.measured), episode.frozen),
                             toSeconds(latencyIn(episode.measured).percentile(99).value_or(0ns)) *
                                 toSeconds(episode.measured.length));
        });
        episodes.resize(most);
        std::ranges::sort(episodes, {}, &Episode::from);
    }

    const Run& run_;
    std::span<const Slice> slices_;
    std::string operation_;
    Duration lull_;
    TailGauge tail_;
    Duration freeze_;
    Interval all_;
};

} // namespace

Duration stalledTime(const Interval& interval)
{
    return shareOf(interval.length, stallOf(interval) / 100);
}

EpisodeSurvey surveyEpisodes(const Run& run, std::span<const Slice> slices, std::size_t most)
{
    // A command's one operation is all of its run.
    return slices.empty() || run.lead().kind == "command" ? EpisodeSurvey{} : Surveyor(run, slices).survey(most);
}

std::vector<std::size_t> suspectSlices(const Run& run, std::span<const Slice> slices, std::size_t most)
{
    const Surveyor surveyor(run, slices);
    std::vector<double> suspicions(slices.size());
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < slices.size(); ++place) {
        suspicions[place] = slices[place].ticks > 1 ? surveyor.suspicion(slices[place]) : 0;
        if (suspicions[place] >= 1) {
            places.push_back(place);
        }
    }
    std::ranges::stable_sort(places, std::greater{}, [&](std::size_t place) { return suspicions[place]; });
    places.resize(std::min(places.size(), most));
    return places;
}

} // namespace fg

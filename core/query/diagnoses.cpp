#include "core/query/diagnoses.h"

#include "core/analysis/caveats/rules.h"
#include "core/analysis/diagnosis/explain.h"
#include "core/query/diagnosis_slices.h"
#include "core/query/evidence_run.h"
#include "core/query/run_telemetry.h"
#include "core/record/imported.h"
#include "core/record/signals/path.h"
#include "core/store/reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// Each episode costs some reads for each node.
constexpr std::size_t mostEpisodes = 12;
constexpr std::size_t fewestEpisodes = 3;
constexpr std::size_t episodesTimesNodes = 768;
constexpr std::size_t mostValues = 64;

class Inquiry {
public:
    Inquiry(const StoreReader& store, const Run& run, const EpisodeSurvey& survey)
        : store_(store),
          run_(run),
          survey_(survey),
          telemetry_(store, run),
          gists_(telemetry_.gists()),
          grain_(store.grain(run.id))
    {
    }

    [[nodiscard]] Diagnosis diagnose(const Episode& episode) const
    {
        Circumstances at{.run = run_, .survey = survey_, .episode = episode};
        at.grain = std::min(grain_.pool, episode.to - episode.from);
        at.during = pooled(run_.leadStream, episode);
        if (episode.calmFrom < episode.calmTo) {
            at.calm = calmOf(episode);
        }
        at.nodes = nodesIn(episode, at.during);
        for (std::uint32_t stream = 0; stream < run_.streams.size(); ++stream) {
            if (stream != run_.leadStream) {
                at.neighbours.push_back({run_.streams[stream].workload, pooled(stream, episode)});
            }
        }
        watch(at);
        return inSafeWords(explainEpisode(at));
    }

    /// It is known only of the run as a whole, so it is told and not blamed.
    void addOtherTraffic(std::span<Diagnosis> diagnoses) const
    {
        const auto isOpen = [](const Diagnosis& each) { return each.code == "unexplained"; };
        const auto hasCounters = [](const NodeGists& node) { return !node.named(sig::pathReadBytes).empty(); };
        if (!gists_ || run_.state != RunState::Complete || std::ranges::none_of(diagnoses, isOpen) ||
            std::ranges::none_of(gists_->nodes, hasCounters)) {
            return;
        }
        const caveat::Message traffic = caveat::backgroundTraffic(resultOf(store_, run_));
        for (Diagnosis& each : diagnoses) {
            if (traffic && isOpen(each)) {
                each.evidence.insert(each.evidence.begin(), "Over the whole run: " + traffic.value());
            }
        }
    }

private:
    [[nodiscard]] Interval pooled(std::uint32_t stream, const Episode& episode) const
    {
        if (episode.to - episode.from >= grain_.pool || episode.throughout) {
            return store_.merged(run_.id, stream, std::nullopt, episode.from, episode.to);
        }
        // A peak that a slim copy kept, which merged() would widen to its roll-up.
        Interval sum;
        for (const Interval& tick : store_.rows(run_.id, stream, std::nullopt, 1, episode.from, episode.to)) {
            sum.append(tick);
        }
        return sum;
    }

    [[nodiscard]] Interval calmOf(const Episode& episode) const
    {
        // In a slim copy, the nearest whole roll-up that has no part of the episode.
        const std::int64_t step = grain_.pool;
        const std::int64_t to = episode.calmFrom < episode.from ? episode.calmTo / step * step : episode.calmTo;
        const std::int64_t from = episode.calmFrom < episode.from ? std::min(episode.calmFrom, to - 1)
                                                                  : (episode.calmFrom + step - 1) / step * step;
        return from < 0 ? Interval{}
                        : store_.merged(run_.id, run_.leadStream, std::nullopt, from, std::max(to, from + 1));
    }

    [[nodiscard]] std::vector<Interval> nodesIn(const Episode& episode, const Interval& pool) const
    {
        if (run_.nodes.size() == 1) {
            return {pool};
        }
        if (!episode.throughout && (grain_.node == 0 || grain_.node > episode.to - episode.from)) {
            return {};
        }
        std::vector<Interval> nodes(run_.nodes.size());
        for (std::size_t node = 0; node < nodes.size(); ++node) {
            nodes[node] = store_.merged(run_.id, run_.leadStream, node, episode.from, episode.to);
        }
        return nodes;
    }

    void watch(Circumstances& at) const
    {
        if (!gists_) {
            return;
        }
        at.beat = telemetry_.every();
        const Episode& episode = at.episode;
        const Timeline& timeline = run_.lead().timeline;
        const auto read = [&](std::size_t place, RunTime from, RunTime to, bool onlyWhole) {
            return from < to ? gistsWithin(telemetry_.tracks(place, from, to, mostValues), from, to, onlyWhole)
                             : NodeGists{};
        };
        for (const NodeGists& whole : gists_->nodes) {
            const std::optional<std::size_t> place = telemetry_.placeOf(whole.node.host);
            if (!place || (episode.throughout && !whole.gists.empty())) {
                at.watched.push_back(
                    {.during = {whole.node, place ? whole.gists : std::vector<Gist>(), whole.changes}});
                continue;
            }
            // Whole beats only, as a mean of several could reach into the episode.
            const RunTime calmFrom = (timeline.startOf(episode.calmFrom) + at.beat - 1ns) / at.beat * at.beat;
            const RunTime calmTo = timeline.startOf(episode.calmTo) / at.beat * at.beat;
            at.watched.push_back({.during = {whole.node, read(*place, at.from(), at.to(), false).gists, whole.changes},
                                  .calm = read(*place, calmFrom, calmTo, true)});
        }
    }

    [[nodiscard]] Diagnosis inSafeWords(Diagnosis diagnosis) const
    {
        for (std::string& sentence : diagnosis.evidence) {
            sentence = telemetry_.words(sentence);
        }
        return diagnosis;
    }

    const StoreReader& store_;
    const Run& run_;
    const EpisodeSurvey& survey_;
    RunTelemetry telemetry_;
    std::shared_ptr<const RunGists> gists_;
    Grain grain_;
};

} // namespace

std::vector<Diagnosis> diagnosesOf(const StoreReader& store, const Run& run)
{
    if (run.streams.empty() || run.nodes.empty() || isImported(run)) {
        return {};
    }
    const std::size_t most = std::clamp(episodesTimesNodes / run.nodes.size(), fewestEpisodes, mostEpisodes);
    const EpisodeSurvey survey = surveyEpisodes(run, slicesForDiagnosis(store, run, most), most);
    if (survey.episodes.empty()) {
        return {};
    }
    const Inquiry inquiry(store, run, survey);
    std::vector<Diagnosis> diagnoses(survey.episodes.size());
    std::ranges::transform(survey.episodes, diagnoses.begin(),
                           [&](const Episode& each) { return inquiry.diagnose(each); });
    inquiry.addOtherTraffic(diagnoses);
    if (survey.found > most) {
        diagnoses.back().evidence.push_back(
            fmt::format("The run had at least {} episodes, of which the {} worst are listed.", survey.found, most));
    }
    return diagnoses;
}

} // namespace fg

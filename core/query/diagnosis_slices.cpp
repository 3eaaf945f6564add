#include "core/query/diagnosis_slices.h"

#include "core/analysis/emphasis.h"
#include "core/analysis/result.h"
#include "core/query/tail.h"
#include "core/store/reader.h"
#include "core/store/schema.h"

#include <algorithm>
#include <set>

namespace fg {
namespace {

constexpr std::int64_t mostRows = 6000;

class SliceReader {
public:
    SliceReader(const StoreReader& store, const Run& run)
        : store_(store),
          run_(run),
          operation_(emphasisOf(run).latency),
          end_(std::min(store.pooledEnd(run.id, run.leadStream), endOfWork(run)))
    {
    }

    [[nodiscard]] std::vector<Slice> all() const
    {
        const std::int64_t grain = store_.grain(run_.id).pool;
        std::vector<Slice> slices;
        std::int64_t finer = 1;
        for (const std::int64_t span : rollUpSpans) {
            finer = finer < grain || end_ > mostRows * finer ? span : finer;
        }
        slices = read(finer, 0, end_);
        // A run that has not ended has no roll-up of its last ticks.
        if (finer > 1 && grain == 1) {
            std::ranges::move(read(1, slices.empty() ? 0 : slices.back().end(), end_), std::back_inserter(slices));
        }
        return slices;
    }

    [[nodiscard]] std::vector<Slice> read(std::int64_t span, std::int64_t from, std::int64_t to) const
    {
        const std::set<std::int64_t> beside = neighboursSaving(span, from, to);
        std::vector<Slice> slices;
        for (Interval& row : store_.rows(run_.id, run_.leadStream, std::nullopt, span, from, to, operation_)) {
            const double time = static_cast<double>(row.length.count()) * static_cast<double>(run_.nodes.size());
            const auto own = static_cast<double>(counterIn(row, checkpointActiveCounter).value_or(0));
            const double saving = beside.contains(row.tick) ? 1 : std::min(own / std::max(time, 1.0), 1.0);
            const std::int64_t ticks = std::min(span, end_ - row.tick);
            slices.push_back({std::move(row), ticks, saving});
        }
        return slices;
    }

private:
    [[nodiscard]] std::set<std::int64_t> neighboursSaving(std::int64_t span, std::int64_t from, std::int64_t to) const
    {
        std::set<std::int64_t> ticks;
        for (std::uint32_t stream = 0; stream < run_.streams.size(); ++stream) {
            const Stream& other = run_.streams[stream];
            const bool onlySaves = other.kind == "checkpoint" && other.setting("mode") != "restore";
            if (stream != run_.leadStream) {
                const std::vector<std::int64_t> own = store_.ticksWith(
                    run_.id, stream, onlySaves ? flightCounter : checkpointActiveCounter, span, from, to);
                ticks.insert(own.begin(), own.end());
            }
        }
        return ticks;
    }

    const StoreReader& store_;
    const Run& run_;
    std::string operation_;
    std::int64_t end_;
};

/// A slim copy has only a roll-up's peaks, which must not take the place of one that is part of an episode.
std::set<std::size_t> worthACloserLook(const Run& run, std::span<const Slice> slices, std::size_t most,
                                       bool hasAllTicks)
{
    const EpisodeSurvey survey = surveyEpisodes(run, slices, most);
    std::set<std::size_t> chosen;
    std::vector<bool> inEpisode(slices.size());
    for (const Episode& episode : survey.episodes) {
        const auto placeOf = [&](std::int64_t tick) {
            return static_cast<std::size_t>(std::ranges::upper_bound(slices, tick, {}, &Slice::end) - slices.begin());
        };
        const std::size_t first = placeOf(episode.from);
        const std::size_t last = placeOf(episode.to - 1);
        for (std::size_t place = first; place <= last && !episode.throughout; ++place) {
            inEpisode[place] = true;
        }
        if (hasAllTicks && !episode.throughout) {
            chosen.insert({first, last});
        }
    }
    const bool steady = !survey.episodes.empty() && survey.episodes.front().throughout;
    std::size_t room = steady && !hasAllTicks ? 0 : most;
    for (const std::size_t place : suspectSlices(run, slices, slices.size())) {
        if (room > 0 && !inEpisode[place]) {
            chosen.insert(place);
            --room;
        }
    }
    return chosen;
}

} // namespace

std::vector<Slice> slicesForDiagnosis(const StoreReader& store, const Run& run, std::size_t episodes)
{
    const SliceReader reader(store, run);
    std::vector<Slice> coarse = reader.all();
    if (coarse.empty() || coarse.front().ticks == 1) {
        return coarse;
    }
    const std::set<std::size_t> chosen = worthACloserLook(run, coarse, episodes, store.grain(run.id).pool == 1);
    std::vector<Slice> slices;
    for (std::size_t place = 0; place < coarse.size(); ++place) {
        Slice& slice = coarse[place];
        std::vector<Slice> ticks =
            chosen.contains(place) ? reader.read(1, slice.measured.tick, slice.end()) : std::vector<Slice>();
        if (ticks.empty()) {
            slices.push_back(std::move(slice));
        }
        std::ranges::move(ticks, std::back_inserter(slices));
    }
    return slices;
}

} // namespace fg

#include "core/query/live.h"

#include "core/query/cards.h"
#include "core/query/lines.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

LiveView readLiveView(const std::filesystem::path& evaluation, RunId run)
{
    const Snapshot snapshot(evaluation);
    const auto own = std::ranges::find(snapshot.runs, run, &Run::id);
    if (own == snapshot.runs.end()) {
        throw Error(
            fmt::format("cannot find run {} in {}: the file has changed. Open it again.", run, evaluation.string()));
    }
    LiveView view{.title = fmt::format("{} · {} · repeat {}", own->lead().workload, own->scale, own->repeat),
                  .card = makeCard(Standing({snapshot.resultOf(*own)}), snapshot.placeOf(own->candidate), nullptr),
                  .plots = plotsFor(*own, true)};
    for (const MatchedSet* set : snapshot.setsAndTrials()) {
        if (set->sample().fingerprint != own->fingerprint || set->scale != own->scale ||
            set->workload != own->lead().workload || set->sample().nodes.size() != own->nodes.size()) {
            continue;
        }
        for (const Entry& entry : set->entries) {
            const auto rival = std::ranges::find(entry.runs, own->repeat, &Run::repeat);
            if (entry.candidate != own->candidate && entry.counts() && rival != entry.runs.end()) {
                addLines(view.plots, snapshot, {rival, 1});
            }
        }
    }
    addLines(view.plots, snapshot, std::array{&*own});
    return view;
}

} // namespace fg

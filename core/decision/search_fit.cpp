#include "core/decision/search_fit.h"

#include "core/analysis/result.h"
#include "core/analysis/stall_words.h"
#include "core/query/search_views.h"
#include "core/query/snapshot.h"
#include "core/query/staging.h"

#include <algorithm>

namespace fg {
namespace {

/// In every repeat the one fed a number of GPUs that the other fed in none. One repeat shows nothing.
bool feedsMore(const Capacity& one, const Capacity& other)
{
    const std::optional<std::uint64_t> tooMany = other.bracket.high;
    return tooMany && one.bracket.atWorst >= *tooMany && other.bracket.atBest < *tooMany &&
           one.scores.at(one.bracket.low).size() > 1 && other.scores.at(*tooMany).size() > 1;
}

std::optional<WorkloadFit> fitIn(const SearchView& view, const Snapshot& snapshot, const Run& sample)
{
    std::vector<Capacity> ranked = view.capacities;
    std::erase_if(ranked, [](const Capacity& each) { return each.state() == Capacity::State::Unfinished; });
    if (ranked.empty() || usesNullEngine(sample)) {
        return std::nullopt;
    }
    std::ranges::stable_sort(ranked, std::greater(), [](const Capacity& each) { return each.bracket.low; });
    const Capacity& leader = ranked.front();
    const auto isBeaten = [&](const Capacity& other) { return feedsMore(leader, other); };
    WorkloadFit fit{
        .choice = view.choice.key,
        .workload = view.name,
        .scale = view.choice.scale,
        .nodes = view.choice.nodes,
        .metric = "gpus_per_node",
        .leader = leader.candidate,
        .clear = ranked.size() > 1 && !isStaged(sample) && std::all_of(ranked.begin() + 1, ranked.end(), isBeaten),
        .value = static_cast<double>(leader.bracket.low),
        .valueText = leader.answer(),
        .compared = ranked.size(),
        .unranked = snapshot.candidates,
        .simulated = std::ranges::any_of(ranked, &Capacity::simulated),
        .staged = isStaged(sample),
        .finding = (onRealGpus(sample) ? "Real " : "Emulated ") + capacityFinding(view.capacities, view.busy)};
    for (const Capacity& capacity : ranked) {
        std::erase(fit.unranked, capacity.candidate);
    }
    for (const Caveat& caveat : std::ranges::find(view.summary.cards, leader.candidate, &Card::name)->caveats) {
        fit.caveats.push_back(caveat.code);
    }
    return fit;
}

auto meritOf(const WorkloadFit& fit)
{
    return std::tuple(fit.compared > 1, fit.nodes, fit.compared);
}

} // namespace

std::vector<WorkloadFit> searchFitsIn(const Snapshot& snapshot)
{
    const std::vector<SearchView> views = searchViewsIn(snapshot);
    std::vector<WorkloadFit> fits;
    for (std::size_t place = 0; place < views.size(); ++place) {
        std::optional<WorkloadFit> fit = fitIn(views[place], snapshot, snapshot.searches.at(place).summary.sample());
        if (!fit) {
            continue;
        }
        const auto known = std::ranges::find(fits, fit->workload, &WorkloadFit::workload);
        if (known == fits.end()) {
            fits.push_back(std::move(*fit));
        } else if (meritOf(*fit) > meritOf(*known)) {
            *known = std::move(*fit);
        }
    }
    return fits;
}

} // namespace fg

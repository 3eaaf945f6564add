#include "core/query/search_views.h"

#include "core/analysis/caveats/company.h"
#include "core/analysis/stall_words.h"
#include "core/measure/text.h"
#include "core/query/choices.h"
#include "core/query/match_note.h"
#include "core/query/summary.h"
#include "core/record/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace fg {
namespace {

/// One candidate's runs, by GPUs per node.
using Standings = std::map<std::uint64_t, Standing>;

Standings standingsOf(const Snapshot& snapshot, const SearchSets& search, const std::string& candidate)
{
    Standings standings;
    for (const auto& [gpus, set] : search.trials) {
        if (const Entry* entry = set.entryOf(candidate)) {
            standings.emplace(gpus, snapshot.standingOf(*entry));
        }
    }
    return standings;
}

Capacity capacityOf(const Standings& standings, double busy)
{
    Capacity capacity{.candidate = standings.begin()->second.run().candidate};
    for (const auto& [gpus, standing] : standings) {
        capacity.simulated = capacity.simulated || standing.run().simulated();
        for (const Result& repeat : standing.repeats) {
            if (repeat.run.counts()) {
                capacity.scores[gpus][repeat.run.repeat] = busyPercent(repeat.pooled);
            }
        }
    }
    capacity.bracket = Bisection{.target = busy}.bracket(capacity.scores);
    return capacity;
}

/// The answer rests on the ends of the bracket. Elsewhere, only runs that failed or were left out matter.
std::vector<Caveat> caveatsOf(const Standings& standings, const Bisection::Bracket& bracket, const MatchedSet& set)
{
    std::vector<Caveat> caveats;
    for (const auto& [gpus, standing] : standings) {
        if (gpus != bracket.low && gpus != bracket.high && standing.leftOut.empty() && !standing.hasFailed()) {
            continue;
        }
        for (const Caveat& caveat : allCaveats(standing, &set)) {
            if (std::ranges::find(caveats, caveat.code, &Caveat::code) == caveats.end()) {
                caveats.push_back({caveat.code, fmt::format("With {}: {}", plural(gpus, "GPU"), caveat.message)});
            }
        }
    }
    return caveats;
}

Figure countFigure(const Capacity& capacity, std::size_t nodes, const Run& sample)
{
    const Bisection::Bracket& bracket = capacity.bracket;
    const std::string sign = bracket.isClosed() ? "" : "≥ ";
    Figure figure{.label = "GPUs per node, " + stallBasisOf(sample),
                  .value = sign + std::to_string(bracket.low),
                  .comparison = capacity.doubt()};
    if (capacity.state() == Capacity::State::Unfinished) {
        figure.value = bracket.low > 0 ? figure.value : "–";
        figure.comparison = "unfinished";
    } else if (bracket.isClear() && nodes > 1) {
        figure.comparison = fmt::format("{}{} in all", sign, bracket.low * nodes);
    }
    return figure;
}

Figure busyFigure(std::uint64_t gpus, const std::map<int, double>& repeats)
{
    const auto [least, most] = std::ranges::minmax(repeats | std::views::values);
    return {.label = fmt::format("busy with {}", gpus),
            .value = busyText(meanOf(repeats)),
            .comparison = repeats.size() > 1 ? busyText(least) + " to " + busyText(most) : "one repeat"};
}

Card cardOf(const Capacity& capacity, std::size_t place, std::size_t nodes, const Run& sample)
{
    std::size_t trials = 0;
    for (const auto& [gpus, repeats] : capacity.scores) {
        trials += repeats.size();
    }
    Card card{.candidate = place,
              .name = capacity.candidate,
              .simulated = capacity.simulated,
              .basis = plural(trials, "trial"),
              .complete = capacity.state() != Capacity::State::Unfinished,
              .figures = {countFigure(capacity, nodes, sample)}};
    for (const std::uint64_t gpus : {capacity.bracket.low, capacity.bracket.high.value_or(0)}) {
        if (gpus > 0) {
            card.figures.push_back(busyFigure(gpus, capacity.scores.at(gpus)));
        }
    }
    return card;
}

Series lineOf(const Capacity& capacity, std::size_t place)
{
    Series line{.name = capacity.candidate, .candidate = place, .simulated = capacity.simulated};
    for (const auto& [gpus, repeats] : capacity.scores) {
        line.points.push_back({static_cast<double>(gpus), meanOf(repeats)});
    }
    return line;
}

SearchView viewOf(const Snapshot& snapshot, const SearchSets& search)
{
    SearchView view{.choice = choiceOf(search),
                    .name = search.summary.workload,
                    .busy = search.busy,
                    .summary = describeMatch(search.summary, findUnmatched(snapshot.searches))};
    std::vector<std::string> failing;
    for (const Entry& entry : search.summary.entries) {
        const Standings standings = standingsOf(snapshot, search, entry.candidate);
        const Capacity& capacity = view.capacities.emplace_back(capacityOf(standings, search.busy));
        const std::size_t place = snapshot.placeOf(entry.candidate);
        view.summary.cards.push_back(cardOf(capacity, place, view.choice.nodes, *entry.runs.front()));
        view.summary.cards.back().caveats = caveatsOf(standings, capacity.bracket, search.summary);
        view.summary.cards.back().remarks = remarksOn(*entry.runs.front());
        view.lines.push_back(lineOf(capacity, place));
        if (std::ranges::any_of(standings | std::views::values, &Standing::hasFailed)) {
            failing.push_back(entry.candidate);
        }
    }
    view.summary.finding =
        std::string(std::ranges::any_of(view.capacities, &Capacity::simulated) ? "Simulated: " : "") +
        (onRealGpus(search.summary.sample()) ? "Real " : "Emulated ") + capacityFinding(view.capacities, search.busy) +
        failureNote(failing);
    return view;
}

} // namespace

SearchView readSearchView(const std::filesystem::path& evaluation, const std::string& choiceKey, bool hideNames)
{
    const Snapshot snapshot(evaluation, hideNames);
    for (const SearchSets& search : snapshot.searches) {
        if (search.summary.key == choiceKey) {
            SearchView view = viewOf(snapshot, search);
            hidePlaces(view.summary, snapshot.disguise);
            return view;
        }
    }
    throw Error(
        fmt::format("cannot find this search in {}: the file has changed. Open it again.", evaluation.string()));
}

std::vector<SearchView> readSearchViews(const std::filesystem::path& evaluation)
{
    return searchViewsIn(Snapshot(evaluation));
}

std::vector<SearchView> searchViewsIn(const Snapshot& snapshot)
{
    std::vector<SearchView> views;
    views.reserve(snapshot.searches.size());
    for (const SearchSets& search : snapshot.searches) {
        views.push_back(viewOf(snapshot, search));
    }
    return views;
}

} // namespace fg

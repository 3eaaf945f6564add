#include "core/query/overview.h"

#include "core/measure/text.h"
#include "core/query/cards.h"
#include "core/query/choices.h"
#include "core/query/compliance.h"
#include "core/query/failure_cards.h"
#include "core/query/overview_gaps.h"
#include "core/query/overview_questions.h"
#include "core/query/search_views.h"
#include "core/query/sweep_views.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/record/job_facts.h"
#include "core/record/scales.h"
#include "core/store/terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace fg {
namespace {

using State = OverviewCell::State;

constexpr auto stateNames = std::to_array<std::string_view>(
    {"not run", "unfinished", "failed", "doubtful", "imported", "measured", "unproven", "fail", "pass"});

std::string nameOf(State state)
{
    return std::string(stateNames.at(static_cast<std::size_t>(state)));
}

std::string scaleText(const std::string& scale, std::size_t nodes)
{
    if (nodes == 0) {
        return scale;
    }
    return (scale == plural(nodes, "node") ? "" : scale + " · ") + plural(nodes, "node");
}

void showVerdict(OverviewCell& cell, const Compliance& compliance)
{
    // In the order of Outcome.
    constexpr std::array states{State::Pass, State::Unproven, State::Fail};
    // A verdict must not hide that there is something to doubt.
    const std::string basis = cell.state == State::Doubtful ? " · " + plural(cell.reasons.size(), "caveat")
                                                            : cell.words.substr(cell.words.find(" · "));
    cell.state = states.at(static_cast<std::size_t>(compliance.outcome));
    cell.words = nameOf(cell.state) + basis;
    std::ranges::remove_copy(compliance.details, std::inserter(cell.reasons, cell.reasons.begin()),
                             compliance.text + '.');
    cell.reasons.insert(cell.reasons.begin(), compliance.text);
}

OverviewCell cellOf(const Card& card, const Figure& figure)
{
    OverviewCell cell{.simulated = card.simulated, .imported = isImported(card)};
    for (const Caveat& caveat : card.caveats) {
        cell.reasons.push_back(caveat.message);
    }
    if (card.complete) {
        const State plain = cell.imported ? State::Imported : State::Measured;
        cell.state = card.caveats.empty() && !figure.fewSamples ? plain : State::Doubtful;
        cell.value = figure.value;
        cell.worstNode = figure.worstNode;
        cell.words = nameOf(cell.state) + " · " + card.basis.substr(0, card.basis.find(" · "));
        if (figure.fewSamples && cell.reasons.empty()) {
            cell.reasons.emplace_back("Fewer than ten samples lie beyond this percentile. Raise duration.");
        }
        if (card.compliance) {
            showVerdict(cell, *card.compliance);
        }
    } else if (std::ranges::find(card.caveats, "failed_run", &Caveat::code) != card.caveats.end()) {
        cell.state = State::Failed;
        cell.words = nameOf(cell.state);
    } else {
        cell.state = State::Unfinished;
        cell.words = nameOf(cell.state) + " · " + card.basis;
        cell.reasons.clear();
    }
    return cell;
}

/// `governing` is the place of that figure on a card.
OverviewRow rowOf(const Choice& choice, std::span<const Card> cards, std::size_t governing, std::size_t candidates)
{
    OverviewRow row{choice.key, choice.workload, scaleText(choice.scale, choice.nodes), "",
                    std::vector<OverviewCell>(candidates)};
    for (const Card& card : cards) {
        const Figure figure = governing < card.figures.size() ? card.figures[governing] : Figure{};
        row.metric = row.metric.empty() ? figure.label : row.metric;
        row.cells.at(card.candidate) = cellOf(card, figure);
    }
    return row;
}

/// A failure scenario's cards say in a remark how long the recovery took.
OverviewRow withRemarks(OverviewRow row, std::span<const Card> cards)
{
    for (const Card& card : cards) {
        std::ranges::copy(card.remarks, std::back_inserter(row.cells.at(card.candidate).reasons));
    }
    return row;
}

OverviewRow rowOf(const Snapshot& snapshot, const Terms& terms, const Choice& choice,
                  const std::filesystem::path& evaluation, std::size_t candidates, const StandingsOf& standingsOf)
{
    if (choice.isSearch) {
        return rowOf(choice, readSearchView(evaluation, choice.key).summary.cards, 0, candidates);
    }
    if (!choice.values.empty()) {
        std::vector<Card> cards = readSweepView(evaluation, choice.key).summary.cards;
        std::vector<std::string> keys(choice.values.size());
        std::ranges::transform(choice.values, keys.begin(), &Choice::Value::key);
        addCompliance(cards, snapshot, terms, keys, standingsOf);
        OverviewRow row = rowOf(choice, cards, 1, candidates);
        row.metric = "throughput at the knee or peak";
        return row;
    }
    std::vector<Card> cards;
    const MatchedSet& set = *std::ranges::find(snapshot.sets, choice.key, &MatchedSet::key);
    for (const Standing& standing : standingsOf(set)) {
        cards.push_back(makeCard(standing, snapshot.placeOf(standing.run().candidate), nullptr));
    }
    if (const std::optional<FailureTest> test = failureTestOf(snapshot, set)) {
        addSurvivals(cards, *test);
        showOutages(cards, *test);
    }
    addCompliance(cards, snapshot, terms, std::array{choice.key}, standingsOf);
    return withRemarks(rowOf(choice, cards, 0, candidates), cards);
}

void addPlannedRows(Overview& overview, std::span<const Run> stored, std::span<const QueuedRun> planned)
{
    std::set<std::pair<std::string, std::size_t>> begun;
    for (const Run& run : stored) {
        if (!run.exclusion && !isImported(run)) {
            begun.emplace(plannedFingerprint(run), run.nodes.size());
        }
    }
    for (const QueuedRun& run : planned) {
        const std::string scale = scaleText(run.scale, run.nodes);
        if (run.scale != eachAlone && begun.emplace(run.fingerprint, run.nodes).second &&
            std::ranges::none_of(overview.rows, [&](const OverviewRow& row) {
                return row.workload == run.workload && row.scale == scale;
            })) {
            overview.rows.push_back(
                {"", run.workload, scale, "", std::vector<OverviewCell>(overview.candidates.size())});
        }
    }
}

std::string summaryOf(std::span<const OverviewRow> rows)
{
    std::map<State, std::size_t> counts;
    for (const OverviewRow& row : rows) {
        for (const OverviewCell& cell : row.cells) {
            ++counts[cell.state];
        }
    }
    std::vector<std::string> parts;
    for (const auto& [state, count] : counts | std::views::reverse) {
        parts.push_back(fmt::format("{} {}", count, nameOf(state)));
    }
    return join(parts, ", ");
}

} // namespace

Overview readOverview(const std::filesystem::path& evaluation, std::span<const QueuedRun> planned)
{
    Overview overview;
    std::optional<SnapshotWithImports> snapshot;
    std::vector<Choice> choices;
    Terms terms;
    StandingsOf standingsOf;
    if (std::error_code unknown; planned.empty() || std::filesystem::exists(evaluation, unknown)) {
        overview.candidates = snapshot.emplace(evaluation).candidates;
        terms = termsOf(evaluation);
        standingsOf = standingsFrom(*snapshot);
        choices = choicesAmong(snapshot->sets);
        for (const SearchSets& search : snapshot->searches) {
            choices.push_back(choiceOf(search));
        }
    }
    for (const QueuedRun& run : planned) {
        if (std::ranges::find(overview.candidates, run.candidate) == overview.candidates.end()) {
            overview.candidates.push_back(run.candidate);
        }
    }
    for (const Choice& choice : choices) {
        overview.rows.push_back(rowOf(*snapshot, terms, choice, evaluation, overview.candidates.size(), standingsOf));
    }
    addPlannedRows(overview, snapshot ? std::span<const Run>(snapshot->runs) : std::span<const Run>(), planned);
    for (const std::string& candidate : overview.candidates) {
        overview.shortfalls.push_back(shortfallOf(candidate, snapshot ? &*snapshot : nullptr, choices, planned));
    }
    if (snapshot) {
        addOpenQuestions(overview.shortfalls, *snapshot, terms, standingsOf);
    }
    overview.summary = summaryOf(overview.rows);
    return overview;
}

} // namespace fg

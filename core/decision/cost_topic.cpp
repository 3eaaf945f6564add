#include "core/decision/amounts.h"
#include "core/decision/cost_tables.h"
#include "core/decision/cost_words.h"
#include "core/decision/grounds.h"
#include "core/decision/requirements.h"
#include "core/decision/topics.h"
#include "core/measure/lists.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

std::string shownName(const Grounds& grounds, const CandidateCost& candidate)
{
    return grounds.candidateColumn(candidate.name, doc::Column::Kind::Words).title;
}

doc::Tiles tilesOf(const Grounds& grounds, const CostComparison& cost)
{
    const auto ranked = std::ranges::count_if(cost.candidates, [](const auto& one) { return one.rank.has_value(); });
    doc::Tiles tiles;
    for (std::size_t place = 0; place < cost.candidates.size(); ++place) {
        const CandidateCost& candidate = cost.candidates[place];
        doc::Tiles::Tile tile{shownName(grounds, candidate), grounds.snapshot.placeOf(candidate.name)};
        for (const CostFigure& figure : costResults(cost.model())) {
            const doc::Cell cell = costCell(cost, place, figure);
            if (figure.key == "total") {
                tile.figure = cell;
            } else if (figure.key.starts_with("per_") && cell.number) {
                tile.lines.push_back(fmt::format("{} p{}", cell.text, figure.label.substr(1)));
            }
        }
        if (candidate.rank) {
            tile.figure.note = fmt::format("rank {} of {} by cost", *candidate.rank, ranked);
        } else if (!candidate.total()) {
            tile.lines.push_back(plural(lackingFor("total", candidate.amounts).size(), "input") + " missing");
        }
        tiles.tiles.push_back(std::move(tile));
    }
    return tiles;
}

doc::Picture barsOf(const Grounds& grounds, const CostComparison& cost)
{
    doc::Bars bars{.currency = cost.currency};
    std::vector<std::size_t> partOfLine;
    for (const CostFigure& line : costLines(cost.model())) {
        if (line.part.empty() || line.part != bars.parts.back()) {
            bars.parts.emplace_back(line.part.empty() ? line.label : line.part);
        }
        partOfLine.push_back(bars.parts.size() - 1);
    }
    std::vector<std::string> stallShares;
    for (const CandidateCost& candidate : cost.candidates) {
        doc::Bars::Bar bar{
            shownName(grounds, candidate), grounds.snapshot.placeOf(candidate.name), {}, totalText(cost, candidate)};
        bar.values.resize(bars.parts.size());
        for (std::size_t line = 0; line < partOfLine.size(); ++line) {
            bar.values[partOfLine[line]] += amountIn(candidate.amounts, costLines(cost.model())[line].key)
                                                .value_or(std::numeric_limits<double>::quiet_NaN());
        }
        if (candidate.total() > 0) {
            stallShares.push_back(fmt::format(
                "{:.0f}% for {}", 100 * candidate.amounts.at("stall_cost") / *candidate.total(), candidate.name));
        }
        bars.bars.push_back(std::move(bar));
    }
    return {"Cost" + overPeriod(cost),
            stallShares.empty()
                ? "Only the lines that are known are drawn."
                : fmt::format("As a share of the total, GPU time lost to stall is {}.", listText(stallShares)),
            std::move(bars)};
}

doc::List caveatsOf(const CostComparison& cost)
{
    doc::List list;
    for (const CandidateCost& candidate : cost.candidates) {
        for (const Caveat& caveat : candidate.stall.caveats) {
            list.items.push_back(fmt::format("{}: {}", candidate.name, caveat.message));
        }
    }
    return list;
}

/// Empty unless one of the cheapest fails a requirement, since its price is then no reason to buy it.
std::string failureOfCheapest(const Grounds& grounds, const CostComparison& cost)
{
    std::vector<std::string> sentences;
    const Scorecard card = scorecardOf(grounds);
    for (const Score& score : card.scores) {
        const auto priced = std::ranges::find(cost.candidates, score.candidate, &CandidateCost::name);
        if (priced != cost.candidates.end() && priced->rank == 1U && score.failed > 0) {
            sentences.push_back(fmt::format("But {} fails {}.", score.candidate, plural(score.failed, "requirement")));
        }
    }
    return join(sentences, " ");
}

} // namespace

Topic costTopic(const Grounds& grounds)
{
    const std::optional<CostComparison> found = costOf(grounds);
    if (!found) {
        return {.gaps = {"No prices are entered, so cost is unknown. Enter a quote for each candidate."}};
    }
    const CostComparison& cost = *found;
    if (grounds.audience.vendor) {
        return {.blocks = {doc::Text{"This copy has the vendor's own quote, and none of the buyer's prices or totals."},
                           quotesTable(grounds, cost)}};
    }
    const std::string doubt = stallDoubt(cost);
    const std::string failure = failureOfCheapest(grounds, cost);
    Topic topic{.findings = {joinedIfAny({rankingFinding(cost, Detail::Brief), failure,
                                          stallDecidesFinding(cost, Detail::Brief), stallOrigin(cost, Detail::Brief)},
                                         " ")},
                .gaps = costGaps(cost)};
    if (const std::string more = doubt.empty() ? flipFinding(cost) : doubt; !more.empty()) {
        topic.findings.push_back(more);
    }
    doc::Blocks& blocks = topic.blocks;
    blocks.emplace_back(
        doc::Text{joinedIfAny({rankingFinding(cost, Detail::Full), failure}, " "), doc::Text::Style::Lead});
    blocks.emplace_back(tilesOf(grounds, cost));
    if (const std::string more = joinedIfAny(
            {stallDecidesFinding(cost, Detail::Full), flipFinding(cost), stallOrigin(cost, Detail::Full)}, " ");
        !more.empty()) {
        blocks.emplace_back(doc::Text{more});
    }
    for (const std::string& text : {doubt, worstNodeDoubt(cost)}) {
        if (!text.empty()) {
            blocks.emplace_back(doc::Text{text, doc::Text::Style::Body, doc::Tone::Doubt});
        }
    }
    if (std::ranges::any_of(cost.candidates, [](const CandidateCost& one) { return knownCost(one.amounts) > 0; })) {
        blocks.emplace_back(barsOf(grounds, cost));
    }
    blocks.emplace_back(breakdownTable(grounds, cost));

    blocks.emplace_back(doc::Heading{"Inputs"});
    blocks.emplace_back(stallTable(grounds, cost));
    if (doc::List caveats = caveatsOf(cost); !caveats.items.empty()) {
        blocks.emplace_back(doc::Text{"The runs behind the stall have caveats:"});
        blocks.emplace_back(std::move(caveats));
    }
    blocks.emplace_back(sharedInputsTable(grounds, cost));
    blocks.emplace_back(quotesTable(grounds, cost));

    if (!cost.sensitivities.empty()) {
        blocks.emplace_back(doc::Heading{"What would reverse the ranking"});
        blocks.emplace_back(sharedFlipsTable(cost));
        blocks.emplace_back(ownFlipsTable(grounds, cost));
    }
    return topic;
}

} // namespace fg

#include "core/decision/cells.h"
#include "core/decision/client_doubts.h"
#include "core/decision/cluster_topics.h"
#include "core/decision/ladders.h"
#include "core/decision/origins.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

constexpr std::size_t mostPictured = 8;
constexpr std::size_t mostLosses = 3;

double lastEfficiency(const Ladder& ladder)
{
    return ladder.rungs.back().efficiency.value_or(Estimate{}).value;
}

bool keepsUp(double efficiency)
{
    return std::round(efficiency) >= keepsUpFrom;
}

doc::Cell efficiencyCell(const std::optional<Estimate>& efficiency)
{
    if (!efficiency) {
        return {};
    }
    const auto& [value, bounds] = *efficiency;
    return {.text = fmt::format("{:.0f}%", value),
            .note = bounds ? fmt::format("{:.0f}–{:.0f}", bounds->low, bounds->high) : "",
            .number = doc::Number{value, "%"},
            .tone = keepsUp(value) ? doc::Tone::Plain : doc::Tone::Doubt,
            .strong = true};
}

doc::Cell fairnessCell(std::optional<double> fairness)
{
    return fairness ? doc::Cell{.text = fmt::format("{:.2f}", *fairness), .number = doc::Number{*fairness, "", 2}}
                    : doc::Cell();
}

doc::Table tableOf(const Origins& origins, std::span<const Ladder> ladders)
{
    const Ladder& first = ladders.front();
    doc::Table table{.title = origins.titled(fmt::format("{}: {}", first.workload, first.rate.label())),
                     .columns = {{"Candidate"},
                                 {"Nodes", Kind::Figures},
                                 {"Total", Kind::Figures},
                                 {"Per node", Kind::Figures},
                                 {"Efficiency", Kind::Figures},
                                 {"Fairness", Kind::Figures},
                                 {first.tail.label(), Kind::Figures}}};
    for (const Ladder& ladder : ladders) {
        for (const Rung& rung : ladder.rungs) {
            const bool starts = &rung == ladder.rungs.data();
            doc::Cell total = figureCell(rung.total, ladder.rate.unit());
            total.link.choice = rung.set->key;
            table.rows.push_back(
                {{starts ? origins.candidateCell(ladder.candidate) : doc::Cell(), countCell(rung.nodes), total,
                  figureCell(rung.perNode(), ladder.rate.unit()), efficiencyCell(rung.efficiency),
                  fairnessCell(rung.spread.fairness), figureCell(*rung.standing, ladder.tail)},
                 starts});
        }
    }
    explainMarks(table);
    return table;
}

doc::Picture pictureOf(const Snapshot& snapshot, std::span<const Ladder> ladders)
{
    doc::ByScale figure{.unit = ladders.front().rate.unit()};
    for (const Ladder& ladder : ladders) {
        Series& line = figure.series.emplace_back(
            seriesOf(ladder.rungs.front().standing->run(), snapshot.placeOf(ladder.candidate)));
        for (const Rung& rung : ladder.rungs) {
            line.points.push_back({static_cast<double>(rung.nodes), rung.perNode()});
        }
    }
    return {.title = fmt::format("{}: {} per node", ladders.front().workload, ladders.front().rate.label()),
            .caption = "A level line means that no node gets less as others join.",
            .figure = std::move(figure)};
}

std::string lossText(const Ladder& ladder)
{
    const Rung& last = ladder.rungs.back();
    std::string text =
        fmt::format("On {}, throughput per node in {} falls to {:.0f}% from {} to {}", ladder.candidate,
                    ladder.workload, lastEfficiency(ladder), plural(ladder.rungs.front().nodes, "node"), last.nodes);
    if (const Rung* bend = ladder.bend(); bend != nullptr && bend > &ladder.rungs[1]) {
        text += fmt::format("; it keeps up as far as {}", std::prev(bend)->nodes);
    }
    const std::optional<Estimate::Bounds> bounds = last.efficiency.value_or(Estimate{}).bounds;
    text += bounds && bounds->high < 100 ? "." : ", though the repeats do not prove a loss.";
    if (const std::vector<const NodeShare*> stragglers = last.spread.stragglers(); !stragglers.empty()) {
        text += fmt::format(" That includes {}, which {} behind.", nodesText(stragglers, last.spread),
                            stragglers.size() == 1 ? "lags" : "lag");
    }
    const bool exchanges = last.standing->pooled.ops.contains("collective");
    return text + (exchanges ? " That includes the time for collectives, which is the network's." : "");
}

/// Sentences on the candidates that lose most, and then one on those that do not.
std::vector<std::string> findingsOn(std::span<const Ladder* const> worstFirst)
{
    std::vector<std::string> losses;
    std::vector<std::string> seen;
    std::vector<std::string> steady;
    double least = 100;
    for (const Ladder* ladder : worstFirst) {
        if (std::ranges::count(seen, ladder->candidate) > 0) {
            continue;
        }
        seen.push_back(ladder->candidate);
        if (keepsUp(lastEfficiency(*ladder))) {
            least = std::min(least, lastEfficiency(*ladder));
            steady.push_back(ladder->candidate);
        } else if (losses.size() < mostLosses) {
            losses.push_back(lossText(*ladder));
        }
    }
    if (!steady.empty()) {
        std::ranges::sort(steady);
        losses.push_back(fmt::format("On {}, {} stays at {:.0f}% or more in every workload.", listed(steady),
                                     losses.empty() ? "throughput per node, from the fewest nodes to the most," : "it",
                                     std::round(least)));
    }
    return losses;
}

} // namespace

Topic scalingTopic(const Grounds& grounds)
{
    std::vector<Ladder> ladders = laddersOf(grounds);
    std::erase_if(ladders,
                  [](const Ladder& ladder) { return ladder.rungs.empty() || !ladder.rungs.back().efficiency; });
    if (ladders.empty()) {
        return {.gaps = {"Scaling: no workload has complete runs on two different numbers of nodes."}};
    }
    std::vector<const Ladder*> worstFirst(ladders.size());
    std::ranges::transform(ladders, worstFirst.begin(), [](const Ladder& ladder) { return &ladder; });
    std::ranges::stable_sort(worstFirst, {}, [](const Ladder* ladder) { return lastEfficiency(*ladder); });

    const Origins origins(grounds);
    const std::vector<std::string> findings = findingsOn(worstFirst);
    Topic topic{.blocks = {origins.lead(join(findings, " "))}};
    if (const Ladder& worst = *worstFirst.front(); !keepsUp(lastEfficiency(worst))) {
        topic.findings.push_back((worst.simulated ? "Simulated: " : "") + findings.front());
    }
    addClientDoubts(topic.blocks, grounds.snapshot.store, ladders);
    const std::vector<std::span<const Ladder>> workloads = byWorkload(ladders);
    std::vector<std::optional<doc::Picture>> pictures;
    for (const std::span<const Ladder> own : std::span(workloads).first(std::min(workloads.size(), mostPictured))) {
        pictures.emplace_back(pictureOf(grounds.snapshot, own));
    }
    addInPairs(topic.blocks, std::move(pictures));
    for (const std::span<const Ladder> own : workloads) {
        topic.blocks.emplace_back(tableOf(origins, own));
    }
    topic.blocks.emplace_back(
        doc::Text{"Efficiency is the rate per node as a share of that on the fewest nodes, with its 95% interval. It "
                  "says how a candidate holds up as nodes join, and not how fast it is. Fairness is Jain's index of "
                  "the nodes' rates: 1 when all get the same, and 1/n when one of n gets everything. One job across "
                  "nodes has none, as they keep step.",
                  doc::Text::Style::Note});
    return topic;
}

} // namespace fg

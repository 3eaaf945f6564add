#include "core/decision/cells.h"
#include "core/decision/client_doubts.h"
#include "core/decision/cluster_topics.h"
#include "core/decision/ladders.h"
#include "core/decision/node_words.h"
#include "core/decision/origins.h"
#include "core/decision/wording.h"
#include "core/measure/lists.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Kind = doc::Column::Kind;
using Supply = NodeShare::Supply;

constexpr std::size_t mostFindings = 3;

bool isNotable(const NodeShare* node)
{
    return node != nullptr && (node->lag != NodeShare::Lag::None || node->supply == Supply::Short);
}

doc::Cell supplyCell(const Ladder& ladder)
{
    const std::optional<NodeNeed> need = needAtTop(ladder);
    if (!need) {
        return {.text = "no need is set", .tone = doc::Tone::Muted};
    }
    const NodeSpread& spread = topOf(ladder);
    const std::vector<const NodeShare*> lacking = spread.with(Supply::Short);
    const std::string note = "needs " + format(need->rate, ladder.rate.unit());
    return lacking.empty()
               ? doc::Cell{.text = "Yes", .note = note, .tone = doc::Tone::Good}
               : doc::Cell{.text = "No: " + nodesText(lacking, spread), .note = note, .tone = doc::Tone::Bad};
}

doc::Row summaryRow(const Origins& origins, const Ladder& ladder, bool first)
{
    const NodeSpread& spread = topOf(ladder);
    // The nodes of one job read alike, so there the slowest is the one that they wait for.
    const NodeShare& slowest = *std::ranges::min_element(
        spread.nodes, {}, [](const NodeShare& node) { return std::pair(-node.holdsOthers, node.rate); });
    doc::Cell least = figureCell(slowest.rate, ladder.rate.unit());
    least.note = slowest.host;
    doc::Cell typical = figureCell(spread.typicalRate, ladder.rate.unit());
    typical.note = "of " + plural(spread.nodes.size(), "node") + (runsTogether(ladder) ? "" : ", alone");
    typical.link.choice = runsTogether(ladder) ? ladder.rungs.back().set->key : "";
    const std::vector<const NodeShare*> stragglers = spread.stragglers();
    return {{first ? doc::Cell{.text = ladder.workload, .note = ladder.rate.label()} : doc::Cell(),
             origins.candidateCell(ladder.candidate), typical, least,
             stragglers.empty() ? doc::Cell{.text = "none", .tone = doc::Tone::Muted}
                                : doc::Cell{.text = nodesText(stragglers, spread), .tone = doc::Tone::Doubt},
             supplyCell(ladder)},
            first};
}

doc::Table summaryTable(const Origins& origins, std::span<const Ladder> ladders)
{
    doc::Table table{.title = origins.titled("Does every node get the bandwidth that it needs?"),
                     .columns = {{"Workload"},
                                 {"Candidate"},
                                 {"Typical node", Kind::Figures},
                                 {"Slowest node", Kind::Figures},
                                 {"Stragglers"},
                                 {"Every node gets its need"}},
                     .caption = nodesCaption()};
    for (const std::span<const Ladder> own : byWorkload(ladders)) {
        for (const Ladder& ladder : own) {
            table.rows.push_back(summaryRow(origins, ladder, &ladder == own.data()));
        }
    }
    return table;
}

doc::Cell nodeCell(const Ladder& ladder, const std::string& host)
{
    const NodeShare* node = topOf(ladder).find(host);
    if (node == nullptr) {
        return {.text = "not used", .tone = doc::Tone::Muted};
    }
    doc::Cell cell = figureCell(node->rate, ladder.rate.unit());
    cell.note = nodeNote(ladder, *node);
    if (isNotable(node)) {
        cell.tone = node->supply == Supply::Short ? doc::Tone::Bad : doc::Tone::Doubt;
    }
    return cell;
}

/// The nodes of all candidates: those that stand out on any, and then the rest by name.
std::vector<const NodeShare*> nodesToList(std::span<const Ladder> ladders, bool onlyNotable)
{
    std::map<std::string, std::pair<int, const NodeShare*>> ranked;
    for (const Ladder& ladder : ladders) {
        for (const NodeShare& node : topOf(ladder).nodes) {
            const int rank = (node.lag != NodeShare::Lag::None ? 2 : 0) + (node.supply == Supply::Short ? 1 : 0);
            auto& known = ranked.try_emplace(node.host, rank, &node).first->second;
            known.first = std::max(known.first, rank);
        }
    }
    std::vector<const NodeShare*> nodes;
    for (int rank = 3; rank >= (onlyNotable ? 2 : 0); --rank) {
        for (const auto& [host, entry] : ranked) {
            if (entry.first == rank) {
                nodes.push_back(entry.second);
            }
        }
    }
    return nodes;
}

std::optional<doc::Table> nodeTable(const Origins& origins, std::span<const Ladder> ladders, NodeDetail detail)
{
    constexpr std::size_t mostStragglers = 12;
    constexpr std::size_t mostOfAll = 256;
    std::vector<const NodeShare*> nodes = nodesToList(ladders, detail == NodeDetail::Stragglers);
    if (nodes.empty()) {
        return std::nullopt;
    }
    doc::Table table{
        .title = origins.titled(fmt::format("{}: {} of each {}", ladders.front().workload, ladders.front().rate.label(),
                                            detail == NodeDetail::Stragglers ? "straggler" : "node")),
        .columns = {{"Node"}, {"Rack"}}};
    if (const std::size_t most = detail == NodeDetail::Stragglers ? mostStragglers : mostOfAll; nodes.size() > most) {
        table.caption = fmt::format("{} more are in `feedgauge compare --json`.", nodes.size() - most);
        nodes.resize(most);
    }
    for (const Ladder& ladder : ladders) {
        table.columns.push_back(origins.candidateColumn(ladder.candidate, Kind::Figures));
    }
    for (const NodeShare* node : nodes) {
        doc::Row& row = table.rows.emplace_back(doc::Row{{{.text = node->host}, {.text = node->rack}}});
        for (const Ladder& ladder : ladders) {
            row.cells.push_back(nodeCell(ladder, node->host));
        }
    }
    dropEmptyColumns(table);
    return table;
}

} // namespace

Topic nodesTopic(const Grounds& grounds, NodeDetail detail)
{
    std::vector<Ladder> ladders = laddersOf(grounds);
    std::erase_if(ladders, [](const Ladder& ladder) { return topOf(ladder).nodes.size() < 2; });
    if (ladders.empty()) {
        return {
            .gaps = {"Nodes: no workload has complete runs on two or more nodes, so none can be set against another."}};
    }
    const Origins origins(grounds);
    std::vector<std::string> findings = nodeFindings(ladders);
    findings.resize(std::min(findings.size(), mostFindings));
    Topic topic{.blocks = {origins.lead(findings.empty() ? allIsWell(ladders) : join(findings, " "))}};
    if (!findings.empty()) {
        topic.findings.push_back((std::ranges::any_of(ladders, &Ladder::simulated) ? "Simulated: " : "") +
                                 findings.front());
    }
    addClientDoubts(topic.blocks, grounds.snapshot.store, ladders);
    topic.blocks.emplace_back(summaryTable(origins, ladders));
    for (const std::span<const Ladder> own : byWorkload(ladders)) {
        if (std::optional<doc::Table> table = nodeTable(origins, own, detail)) {
            topic.blocks.emplace_back(std::move(*table));
        }
    }
    return topic;
}

} // namespace fg

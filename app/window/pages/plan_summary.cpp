#include "app/window/pages/plan_summary.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/time_text.h"

#include <algorithm>

namespace fg {
namespace {

template <class Item, class NameOf>
std::string listOf(const std::vector<Item>& items, NameOf nameOf)
{
    constexpr std::size_t mostNames = 16;
    std::vector<std::string> names;
    for (const Item& item : std::span(items).first(std::min(items.size(), mostNames))) {
        names.emplace_back(std::invoke(nameOf, item));
    }
    return join(names, ", ") + (items.size() > mostNames ? ", …" : "");
}

std::pair<std::string, std::string> workloadsTile(const Plan& plan)
{
    std::vector<std::string> names;
    std::size_t scenarios = 0;
    for (const NamedWorkload& workload : plan.workloads) {
        if (!workload.scenario) {
            names.push_back(workload.name);
        } else if (workload.scenario->kind != ScenarioPart::Kind::Alone) {
            names.push_back(workload.scenario->name);
            ++scenarios;
        }
    }
    std::vector<std::string> counts;
    for (const auto& [count, noun] : {std::pair(names.size() - scenarios, "workload"), {scenarios, "scenario"}}) {
        if (count > 0) {
            counts.push_back(plural(count, noun));
        }
    }
    return {join(counts, ", "), listOf(names, std::identity())};
}

std::string runsText(const WorkLeft& left)
{
    const std::string all = plural(left.held + left.runs, "run");
    return left.held == 0 ? all : std::to_string(left.runs) + " of " + all + " to do";
}

std::string writesText(const Writes& writes, bool alike)
{
    if (writes.writing > 0s) {
        return (alike ? "to each, plus " : "to one, plus ") + timeText(writes.writing) + " of writes";
    }
    return alike ? "to each candidate" : "to one, at most";
}

} // namespace

PlanSummary::PlanSummary()
{
    setRole(*this, "panel");
    setAccessibleName("Plan");
    QHBoxLayout* row = makeRow(18, this);
    row->setContentsMargins(16, 10, 16, 10);
    for (const Tile& tile : tiles_) {
        QVBoxLayout* column = makeColumn(2);
        column->addWidget(tile.heading);
        column->addWidget(tile.detail);
        // The lists of names give way; the figures after them are needed whole.
        const bool isList = row->count() < 3;
        tile.detail->setSizePolicy(isList ? QSizePolicy::Ignored : QSizePolicy::Preferred, QSizePolicy::Fixed);
        row->addLayout(column);
    }
}

void PlanSummary::setPlan(const OpenPlan& open)
{
    const Plan& plan = open.plan;
    // A longer list would crowd out the other figures.
    constexpr std::size_t longestScales = 18;
    const std::string names = listOf(plan.scales, [](Scale scale) { return nameOf(scale); });
    const std::string scales = names.size() > longestScales ? plural(plan.scales.size(), "scale") : names;
    const bool alike = std::ranges::all_of(
        plan.candidates, [&](const Candidate& each) { return each.clients == plan.candidates.front().clients; });
    const auto texts = std::to_array<std::pair<std::string, std::string>>({
        {plural(plan.nodes.size(), "node"), listOf(plan.nodes, &Node::host)},
        {plural(plan.candidates.size(), "candidate"), listOf(plan.candidates, &Candidate::name)},
        workloadsTile(plan),
        {runsText(open.left), plural(plan.repeats, "repeat") + " · " + scales},
        {timeText(open.left.time) + " to run",
         open.left.runs > 0 ? "plus writing the datasets" : "all are in the evaluation"},
        {format(open.space.total) + " of space", alike ? "on each candidate" : "on one, at most"},
        {format(open.writes.atLeast) + " written", writesText(open.writes, alike)},
    });
    for (std::size_t index = 0; index < tiles_.size(); ++index) {
        tiles_.at(index).heading->setText(qtText(texts.at(index).first));
        tiles_.at(index).detail->setText(qtText(texts.at(index).second));
    }
}

void PlanSummary::setCurrent(bool current)
{
    for (const Tile& tile : tiles_) {
        setTone(*tile.heading, current ? Tone::Plain : Tone::Muted);
    }
}

} // namespace fg

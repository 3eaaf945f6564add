#include "core/analysis/decision/network.h"
#include "core/analysis/decision/vendor_units.h"
#include "core/decision/grounds.h"
#include "core/decision/network_brief.h"
#include "core/measure/units.h"
#include "core/terms/numbers.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Amount = std::optional<double>;

std::string secondsText(double seconds)
{
    return format(seconds * 1e9, Unit::Nanoseconds);
}

/// A missing input stands in the working by its name.
std::string shown(Amount amount, std::string (*text)(double), const char* name)
{
    return amount ? text(*amount) : name;
}

doc::Cell unknownCell()
{
    return {.text = "unknown", .tone = doc::Tone::Muted};
}

doc::Cell rateCell(Amount rate)
{
    return rate ? doc::Cell{.text = decimalRateText(*rate), .number = doc::Number{*rate / 1e9, "GB/s", 2}}
                : unknownCell();
}

doc::Cell wholeCell(Amount count)
{
    return count ? doc::Cell{.text = wholeText(*count), .number = doc::Number{*count}} : unknownCell();
}

std::string linksWorking(const std::string& rate, Amount link, double usablePercent)
{
    if (!link) {
        return rate + " ÷ link, rounded up";
    }
    return fmt::format("{} ÷ {} ({}{}), rounded up", rate, decimalRateText(*link * usablePercent / 100),
                       usablePercent < 100 ? formatGrouped(usablePercent, 0, 1) + "% of " : "", bitRateText(*link));
}

doc::Table workingTable(const NetworkInputs& in, const NetworkNeed& need, std::string_view origin)
{
    doc::Table table{.title = "The working",
                     .columns = {{"Figure"}, {"From"}, {"Result", doc::Column::Kind::Figures}},
                     .caption = fmt::format("{}, in powers of 1000. Reads and writes travel opposite ways, so they do "
                                            "not add up. No spare link is counted.",
                                            origin)};
    if (in.usablePercent == 100) {
        table.caption += " Links are taken at their full speed; set a usable share to leave room for overhead.";
    }
    const auto add = [&](const char* figure, const std::string& working, const doc::Cell& result, bool starts = false) {
        table.rows.push_back({{{.text = figure}, {.text = working}, result}, starts});
    };
    const std::string ranks = shown(in.ranks, wholeText, "ranks");
    const std::string checkpoint = shown(in.checkpointSize, formatSold, "checkpoint_size") + " ÷ ";
    const std::string total = shown(need.total, decimalRateText, "the total");
    const Amount onNode = in.ranks ? std::min(in.ranks, in.ranksPerNode) : in.ranksPerNode;
    add("Reading",
        shown(in.readVolume, formatSold, "read_volume") + " ÷ " + shown(in.readWithin, secondsText, "read_within"),
        rateCell(need.read));
    add("Checkpoints, on average", checkpoint + shown(in.checkpointEvery, secondsText, "checkpoint_every"),
        rateCell(need.meanWrite));
    add("Checkpoints, while written",
        checkpoint + shown(in.writeTime(), secondsText, "checkpoint_within") +
            (in.writeTime() && !in.checkpointWithin ? ", the whole interval" : ""),
        rateCell(need.write));
    add("In total", "the greater of reading and writing", rateCell(need.total), true);
    add("Uplinks", linksWorking(total, in.uplink, in.usablePercent), wholeCell(need.uplinks));
    add("Nodes",
        fmt::format("{} ÷ {}, rounded up", in.ranks ? countedText(*in.ranks, "rank") : ranks,
                    in.ranksPerNode ? wholeText(*in.ranksPerNode) + " a node" : "ranks_per_node"),
        wholeCell(need.nodes), true);
    add("Per node", fmt::format("{} × {} ÷ {}", total, shown(onNode, wholeText, "ranks_per_node"), ranks),
        rateCell(need.perNode));
    add("Adapters per node",
        linksWorking(shown(need.perNode, decimalRateText, "a node's share"), in.link, in.usablePercent),
        wholeCell(need.adaptersPerNode));
    return table;
}

doc::Tiles tilesOf(const NetworkInputs& inputs, const NetworkNeed& need)
{
    const auto inBits = [](Amount rate, const char* before) {
        return rate ? std::vector{before + bitRateText(*rate)} : std::vector<std::string>();
    };
    return {
        {{.label = "In total", .figure = rateCell(need.total), .lines = inBits(need.total, "")},
         {.label = "Per node", .figure = rateCell(need.perNode), .lines = inBits(need.perNode, "")},
         {.label = "Adapters per node", .figure = wholeCell(need.adaptersPerNode), .lines = inBits(inputs.link, "of ")},
         {.label = "Uplinks", .figure = wholeCell(need.uplinks), .lines = inBits(inputs.uplink, "of ")}}};
}

} // namespace

Topic networkTopic(const Grounds& grounds)
{
    if (termIn(grounds.terms, "network").values.empty()) {
        return {.gaps = {"The network is not sized. Enter what the job moves on the Decide page, or as [network] in "
                         "the plan."}};
    }
    return networkBriefOf(networkInputsOf(grounds.terms), "From entered figures");
}

Topic networkBriefOf(const NetworkInputs& inputs, std::string_view origin)
{
    const NetworkNeed need = networkNeedOf(inputs);
    Topic topic;
    if (need.missing.empty()) {
        topic.findings.push_back(fmt::format("The storage network must carry {}: {} of {} in each node, and {} of {}.",
                                             decimalRateText(*need.total),
                                             countedText(*need.adaptersPerNode, "adapter"), bitRateText(*inputs.link),
                                             countedText(*need.uplinks, "uplink"), bitRateText(*inputs.uplink)));
        topic.blocks.emplace_back(doc::Text{topic.findings.front(), doc::Text::Style::Lead});
    } else {
        topic.gaps.push_back(
            fmt::format("The network brief lacks {}. Enter {} under [network]; a volume or size may be 0.",
                        listText(need.missing), need.missing.size() == 1 ? "it" : "them"));
    }
    topic.blocks.emplace_back(tilesOf(inputs, need));
    topic.blocks.emplace_back(workingTable(inputs, need, origin));
    return topic;
}

} // namespace fg

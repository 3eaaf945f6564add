#include "core/analysis/decision/repeats_mean.h"
#include "core/analysis/stall_words.h"
#include "core/decision/cells.h"
#include "core/decision/client_doubts.h"
#include "core/decision/cluster_topics.h"
#include "core/decision/interference_words.h"
#include "core/decision/origins.h"
#include "core/decision/ratio_note.h"
#include "core/decision/setbacks.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/cards.h"
#include "core/query/evidence_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

/// For the report's first page, by the loss that each proves: 0 for none.
using Findings = std::multimap<double, std::string, std::greater<>>;

std::string whereOf(const MatchedSet& set)
{
    return scaleText(set.scale, set.sample().nodes.size()) + (set.variant.empty() ? "" : " (" + set.variant + ")");
}

/// The columns "Alone", "Beside" and "Change".
void addChange(doc::Row& row, RatioNote& ratios, const Metric& metric, const Standing& alone, const Standing& beside)
{
    const Contrast change = contrast(metric, alone, beside);
    doc::Cell cell = verdictCell(comparisonText(metric, alone, beside), change.verdict);
    if (change.difference) {
        cell.number = {change.difference->value, "points", 1};
    } else if (change.ratio) {
        cell.number = {change.ratio->value, "×", 2};
    }
    ratios.add(metric, alone, beside, cell.text);
    row.cells.insert(row.cells.end(), {figureCell(alone, metric), figureCell(beside, metric), std::move(cell)});
}

doc::Cell worstNodeCell(const Standing& standing, const Metric& metric)
{
    // A node's part of a rate would read as a loss beside the total.
    const bool isTotal = !metric.lowerIsBetter();
    const std::string text = standing.worstNodeText(metric);
    return {.text = text, .note = isTotal && !text.empty() ? "this node only" : ""};
}

void addNeighbourRows(doc::Table& table, RatioNote& ratios, const Origins& origins, const Interference& scenario)
{
    bool first = true;
    for (const Exposure& exposure : scenario.exposures) {
        if (!exposure.neighbour) {
            continue;
        }
        const Neighbour& neighbour = *exposure.neighbour;
        const doc::Cell label{.text = "The neighbour's " + neighbour.rate.phrase(),
                              .note = scenario.beside + " · " + plural(neighbour.beside->run().nodes.size(), "node")};
        doc::Row row{{first ? label : doc::Cell(), origins.candidateCell(exposure.candidate())}, first};
        if (neighbour.alone != nullptr) {
            addChange(row, ratios, neighbour.rate, *neighbour.alone, *neighbour.beside);
            row.cells.back().note = neighbour.wasHeldBack() ? "held back: " + shareText(neighbour) : "";
        } else {
            row.cells.insert(row.cells.end(),
                             {{.text = "not run", .tone = doc::Tone::Muted},
                              figureCell(*neighbour.beside, neighbour.rate),
                              {.text = (neighbour.wasHeldBack() ? "held back: " : "") + shareText(neighbour),
                               .tone = neighbour.wasHeldBack() ? doc::Tone::Doubt : doc::Tone::Muted}});
        }
        row.cells.push_back(worstNodeCell(*neighbour.beside, neighbour.rate));
        table.rows.push_back(std::move(row));
        first = false;
    }
}

std::string captionOf(const Interference& scenario)
{
    const Exposure& sample = scenario.exposures.front();
    const bool apart = sample.neighbour && sample.neighbour->beside->run().hosts() != sample.beside->run().hosts();
    return std::string("A change is beside over alone, with its 95% interval. ") +
           (apart ? "The neighbour has nodes of its own, so a loss lies in the storage or the network."
                  : "Both run on the same nodes, so a loss may lie in the nodes or the network, as well as in the "
                    "storage.");
}

doc::Table tableOf(const Origins& origins, const Interference& scenario)
{
    doc::Table table{.title =
                         origins.titled(fmt::format("{}, alone and beside {}", scenario.workload, scenario.beside)),
                     .columns = {{"Figure"},
                                 {"Candidate"},
                                 {"Alone", Kind::Figures},
                                 {"Beside", Kind::Figures},
                                 {"Change"},
                                 {"Worst node, beside"}},
                     .caption = captionOf(scenario)};
    RatioNote ratios;
    for (const Metric& metric : scenario.metrics) {
        for (const Exposure& exposure : scenario.exposures) {
            const bool first = &exposure == scenario.exposures.data();
            const doc::Cell label{.text = asHeading(labelOf(metric, scenario.set->sample())),
                                  .strong = &metric == scenario.metrics.data()};
            doc::Row row{{first ? label : doc::Cell(), origins.candidateCell(exposure.candidate())}, first};
            addChange(row, ratios, metric, *exposure.alone, *exposure.beside);
            row.cells[3].link.choice = scenario.set->key;
            row.cells.push_back(worstNodeCell(*exposure.beside, metric));
            table.rows.push_back(std::move(row));
        }
    }
    addNeighbourRows(table, ratios, origins, scenario);
    dropEmptyColumns(table);
    ratios.addTo(table);
    explainMarks(table);
    return table;
}

std::optional<doc::Picture> pictureOf(const Origins& origins, const Interference& scenario, const Metric& metric)
{
    doc::Repeats repeats{.unit = metric.unit()};
    for (const Exposure& exposure : scenario.exposures) {
        for (const Standing* half : {exposure.alone, exposure.beside}) {
            if (const std::optional<Estimate> mean = meanOfRepeats(metric, *half)) {
                repeats.lines.push_back(
                    {exposure.candidate() + (half == exposure.alone ? ", alone" : ", beside"),
                     origins.snapshot.placeOf(exposure.candidate()), half->run().simulated(), half->values(metric),
                     mean->bounds ? std::optional(Band{mean->bounds->low, mean->bounds->high}) : std::nullopt});
            }
        }
    }
    if (repeats.lines.empty()) {
        return std::nullopt;
    }
    return doc::Picture{.title = fmt::format("{}: {} in each repeat", asHeading(scenario.scenario),
                                             phraseOf(metric, scenario.set->sample())),
                        .caption = fmt::format("{} is better. The further a candidate's two rows lie apart, the less "
                                               "it shields the workload.",
                                               metric.lowerIsBetter() ? "Lower" : "Higher"),
                        .figure = std::move(repeats)};
}

/// No other section has these runs, so their caveats stand here: each once, from the first half that has it.
std::string doubtsOn(const Interference& scenario)
{
    std::vector<std::string> codes;
    std::map<std::string, std::pair<std::vector<std::string>, std::string>> doubts;
    const auto add = [&](const Standing& standing, std::string_view half) {
        for (const Caveat& caveat : standing.caveats()) {
            addOnce(codes, caveat.code);
            auto& [places, message] = doubts[caveat.code];
            places.push_back(fmt::format("{} ({})", standing.run().candidate, half));
            message = message.empty() ? caveat.message : message;
        }
    };
    for (const Exposure& exposure : scenario.exposures) {
        add(*exposure.alone, "alone");
        add(*exposure.beside, "beside");
        if (exposure.neighbour) {
            add(*exposure.neighbour->beside, "the neighbour");
        }
    }
    std::string text;
    for (const std::string& code : codes) {
        const auto& [places, message] = doubts.at(code);
        text += fmt::format("\n{}: {}{}", places.front(), sentence(message),
                            places.size() > 1 ? fmt::format(" Also on {}.", listed(std::span(places).subspan(1))) : "");
    }
    return text.empty() ? text : "Reasons for doubt" + text;
}

/// At full width, which a candidate's name needs with "beside" after it.
void addPictures(doc::Blocks& blocks, const Origins& origins, const Interference& scenario)
{
    for (const Metric& metric : scenario.metrics) {
        // Storage can keep the GPUs fed and still slow their collective.
        const bool shown = &metric == scenario.metrics.data() ||
                           (metric.name() == "collective.p99" && scenario.governing().operation() != "collective");
        if (std::optional<doc::Picture> picture = shown ? pictureOf(origins, scenario, metric) : std::nullopt) {
            blocks.emplace_back(std::move(*picture));
        }
    }
}

void addScenario(Topic& topic, Findings& findings, const Origins& origins, const Interference& scenario)
{
    topic.blocks.emplace_back(doc::Heading{asHeading(scenario.scenario) + " · " + whereOf(*scenario.set)});
    if (!scenario.exposures.empty()) {
        const Interference led = ledByLoss(scenario);
        const doc::Text lead = origins.lead(findingOn(led));
        const std::optional<double> loss = provenLossIn(led);
        findings.emplace(loss.value_or(0), loss ? origins.lead(harmIn(led)).text : lead.text);
        topic.blocks.emplace_back(lead);
        if (const std::string others = otherLossesIn(led); !others.empty()) {
            topic.blocks.emplace_back(doc::Text{others});
        }
        topic.blocks.emplace_back(tableOf(origins, scenario));
        addPictures(topic.blocks, origins, led);
        if (const std::string doubts = doubtsOn(scenario); !doubts.empty()) {
            topic.blocks.emplace_back(doc::Text{doubts, doc::Text::Style::Note, doc::Tone::Doubt});
        }
    }
    if (!scenario.incomplete.empty()) {
        topic.gaps.push_back(
            fmt::format("Interference: “{}” lacks a complete run of one half on {}. Run the plan again.",
                        scenario.scenario, listed(scenario.incomplete)));
        topic.blocks.emplace_back(doc::Text{topic.gaps.back(), doc::Text::Style::Body, doc::Tone::Doubt});
    }
}

doc::Table tableOfMixes(const Origins& origins, std::span<const Interference> members)
{
    doc::Table table{
        .title = origins.titled("Each member of a mix, against its runs alone"),
        .columns = {{"Member"}, {"Candidate"}, {"Alone", Kind::Figures}, {"In the mix", Kind::Figures}, {"Change"}},
        .caption = "A mix runs its members at once, on the same nodes. So a loss may lie in the nodes "
                   "or the network, as well as in the storage."};
    RatioNote ratios;
    for (const Interference& member : members) {
        const doc::Cell label{.text = member.workload,
                              .note = labelOf(member.governing(), member.set->sample()) + " · " + whereOf(*member.set)};
        for (const Exposure& exposure : member.exposures) {
            const bool first = &exposure == member.exposures.data();
            doc::Row row{{first ? label : doc::Cell(), origins.candidateCell(exposure.candidate())}, first};
            addChange(row, ratios, member.governing(), *exposure.alone, *exposure.beside);
            table.rows.push_back(std::move(row));
        }
    }
    ratios.addTo(table);
    explainMarks(table);
    return table;
}

void addMixes(Topic& topic, Findings& findings, const Origins& origins, std::span<const Interference> members)
{
    std::vector<std::string> hurt;
    double greatest = 0;
    std::string worst;
    bool simulated = false;
    for (const Interference& member : members) {
        for (const Exposure& exposure : member.exposures) {
            if (exposure.change(member.governing()).verdict != Verdict::Worse) {
                continue;
            }
            addOnce(hurt, exposure.candidate());
            if (const double loss = exposure.loss(member.governing()).value_or(1); loss > greatest) {
                greatest = loss;
                worst = lossText(member, exposure);
                simulated = origins.grounds.isSimulated(exposure.candidate());
            }
        }
    }
    if (!topic.blocks.empty()) {
        topic.blocks.emplace_back(doc::Heading{"Mixes"});
    }
    if (worst.empty()) {
        topic.blocks.emplace_back(origins.lead("No workload is proven to suffer from running beside the others."));
    } else {
        topic.blocks.emplace_back(origins.lead(fmt::format(
            "Workloads slow each other down on {}. The greatest loss: o{}", listed(hurt), worst.substr(1))));
        findings.emplace(greatest, (simulated ? "Simulated: " : "") + worst);
    }
    topic.blocks.emplace_back(tableOfMixes(origins, members));
}

/// Those with something to compare, and among them the largest.
auto meritOf(const Interference& one)
{
    return std::tuple(std::min<std::size_t>(one.exposures.size(), 2), one.set->sample().nodes.size(),
                      one.exposures.size());
}

Topic topicOf(const Grounds& grounds, Findings& findings)
{
    const Origins origins(grounds);
    Topic topic;
    std::vector<Interference> members;
    for (Interference& one : findInterference(grounds.snapshot.sets, grounds.standingsIn)) {
        if (!one.scenario.empty()) {
            addScenario(topic, findings, origins, one);
            addClientDoubts(topic.blocks, grounds.snapshot.store, *one.set);
        } else if (const auto known = std::ranges::find(members, one.workload, &Interference::workload);
                   known == members.end()) {
            members.push_back(std::move(one));
        } else if (meritOf(one) > meritOf(*known)) {
            *known = std::move(one);
        }
    }
    if (!members.empty()) {
        addMixes(topic, findings, origins, members);
    }
    if (topic.blocks.empty()) {
        topic.gaps.emplace_back("Interference: no workload was run both alone and beside another. Add a [[scenario]] "
                                "with kind = \"interference\" to the plan.");
    }
    return topic;
}

} // namespace

std::size_t interferenceSetbacks(const Grounds& grounds)
{
    Findings findings;
    topicOf(grounds, findings);
    return findings.size() - findings.count(0);
}

Topic interferenceTopic(const Grounds& grounds)
{
    Findings findings;
    Topic topic = topicOf(grounds, findings);
    for (auto& [loss, text] : findings) {
        topic.findings.push_back(std::move(text));
    }
    return topic;
}

} // namespace fg

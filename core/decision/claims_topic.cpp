#include "core/analysis/decision/vendor_units.h"
#include "core/decision/cells.h"
#include "core/decision/claims.h"
#include "core/decision/subjects.h"
#include "core/decision/topics.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/terms/numbers.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

std::string valueText(double value, Unit unit)
{
    if (unit == Unit::PerSecond) {
        return wholeText(value);
    }
    return unit == Unit::BytesPerSecond ? decimalRateText(value) : format(value, unit);
}

doc::Cell valueCell(std::optional<double> value, Unit unit, const char* otherwise)
{
    if (!value) {
        return {.text = otherwise, .tone = doc::Tone::Muted};
    }
    return {.text = valueText(*value, unit),
            .number = unit == Unit::BytesPerSecond ? doc::Number{*value / 1e9, "GB/s", 3} : numberOf(*value, unit)};
}

doc::Cell labelCell(const ClaimedFigure& figure, const Claim& claim)
{
    if (figure.unit != Unit::Nanoseconds) {
        return {.text = figure.unit == Unit::PerSecond ? "IOPS" : "Throughput"};
    }
    return claim.statistic.empty() ? doc::Cell{.text = "Latency", .note = "taken as the mean"}
                                   : doc::Cell{.text = "Latency, " + claim.statistic};
}

doc::Cell measuredCell(const ClaimedFigure& figure, const CheckedClaim& checked)
{
    doc::Cell cell = valueCell(figure.measured, figure.unit, "not run");
    if (figure.measured && checked.trial) {
        cell.text.insert(0, figure.lowerBound ? "≥ " : "");
        cell.note = checked.trial->simulated ? "simulated" : "";
        cell.link.choice = checked.trial->choice;
    }
    return cell;
}

/// A share of a figure from another test, or from what may have been one, would be read as a shortfall.
doc::Cell shareCell(const ClaimedFigure& figure)
{
    if (figure.outcome != ClaimOutcome::Reached && figure.outcome != ClaimOutcome::NotReached) {
        return {.text = "–", .tone = doc::Tone::Muted};
    }
    const double percent = 100 * *figure.measured / figure.claimed;
    return {.text = formatGrouped(percent, 0, percent < 10 ? 2 : 0) + '%', .number = doc::Number{percent, "%", 1}};
}

doc::Cell outcomeCell(const ClaimedFigure& figure)
{
    doc::Cell cell{.text = std::string(nameOf(figure.outcome)), .note = figure.why, .tone = doc::Tone::Muted};
    if (figure.outcome == ClaimOutcome::Reached || figure.outcome == ClaimOutcome::NotReached) {
        cell.tone = figure.outcome == ClaimOutcome::Reached ? doc::Tone::Good : doc::Tone::Bad;
        cell.note = fmt::format("95% interval {} to {}", valueText(figure.interval->low, figure.unit),
                                valueText(figure.interval->high, figure.unit));
    } else if (figure.outcome == ClaimOutcome::Unproven) {
        cell.tone = doc::Tone::Doubt;
    }
    return cell;
}

doc::Table figuresTable(const Grounds& grounds, std::span<const CheckedClaim> claims)
{
    doc::Table table{
        .title = "Claimed against measured",
        .columns = {{"Claim"},
                    {"Figure"},
                    {"Claimed", Kind::Figures},
                    {"Measured", Kind::Figures},
                    {"Of the claim", Kind::Figures},
                    {"Result"}},
        .caption = "Both throughputs are in powers of 1000, as vendors give them. A claim may have been rounded by 5%. "
                   "Only runs under all of a claim's conditions can show that it is not reached; the links and the "
                   "storage's own cache are not checked."};
    for (const CheckedClaim& checked : claims) {
        const Claim& claim = checked.claim;
        for (const ClaimedFigure& figure : checked.figures) {
            const bool first = &figure == checked.figures.data();
            doc::Cell name;
            if (first) {
                name = {.text = claim.candidate + ": " + claim.name,
                        .note = checked.contradictions.empty() ? "" : "contradicts itself",
                        .candidate = grounds.snapshot.placeOf(claim.candidate),
                        .link = {.term = claim.term}};
            }
            table.rows.push_back({{name, labelCell(figure, claim), valueCell(figure.claimed, figure.unit, ""),
                                   measuredCell(figure, checked), shareCell(figure), outcomeCell(figure)},
                                  first});
        }
    }
    return table;
}

std::string conditionsText(const Claim& claim)
{
    std::vector<std::string> parts{
        claim.load.accessText(), claim.load.concurrencyText(),
        claim.load.cache.empty() ? "" : "cache " + claim.load.cache,
        claim.link ? fmt::format("{} of {}", countedText(claim.links, "link"), bitRateText(*claim.link)) : ""};
    std::erase(parts, "");
    return parts.empty() ? "none stated" : join(parts, "; ");
}

std::string trialText(const CheckedClaim& checked)
{
    if (!checked.trial) {
        const std::string& named = checked.claim.workload;
        return fmt::format("nothing, as {} has no complete run of {}", checked.claim.candidate,
                           named.empty() ? "a block workload" : quote(named));
    }
    const CheckedClaim::Trial& trial = *checked.trial;
    std::string fit = "It is another test: " + join(trial.differences, "; ");
    if (trial.differences.empty()) {
        fit = checked.claim.load.unstated().empty()
                  ? "It has the claim's conditions"
                  : fmt::format("It may be another test: {} at {}, cache {}", trial.load.accessText(),
                                trial.load.concurrencyText(), trial.load.cache);
    }
    return fmt::format("{} on {}, {}{}. {}", quote(trial.workload), plural(trial.nodes, "node"),
                       plural(trial.runs.size(), "repeat"), trial.simulated ? ", simulated" : "", fit);
}

void addClaim(doc::Blocks& blocks, const CheckedClaim& checked)
{
    const Claim& claim = checked.claim;
    blocks.emplace_back(doc::Heading{claim.candidate + ": " + claim.name});
    blocks.emplace_back(doc::Text{fmt::format("Source: {}\nConditions: {}.\nMeasured: {}.",
                                              claim.source.empty() ? "not given" : claim.source, conditionsText(claim),
                                              trialText(checked))});
    if (!claim.note.empty()) {
        blocks.emplace_back(doc::Text{claim.note, doc::Text::Style::Quotation});
    }
    std::vector<std::string> contradictions(checked.contradictions.size());
    std::ranges::transform(checked.contradictions, contradictions.begin(),
                           [](const Contradiction& each) { return "Contradiction: " + each.message; });
    if (!contradictions.empty()) {
        blocks.emplace_back(doc::Text{.text = join(contradictions, "\n"), .tone = doc::Tone::Bad});
    }
    doc::Table questions{.columns = {{"Question"}, {"State"}, {"Why"}}};
    for (const ClaimQuestion& question : checked.questions) {
        questions.rows.push_back({{{.text = std::string(question.question)},
                                   {.text = question.answered ? "answered" : "open",
                                    .tone = question.answered ? doc::Tone::Good : doc::Tone::Doubt},
                                   {.text = question.why}}});
    }
    blocks.emplace_back(std::move(questions));
}

doc::Table sheetTable(const Grounds& grounds, std::span<const SpecSheet> sheets)
{
    doc::Table table{.columns = {{"Candidate"},
                                 {"IOPS", Kind::Figures},
                                 {"Throughput", Kind::Figures},
                                 {"Latency", Kind::Figures},
                                 {"Index (unitless, non-standard)", Kind::Figures}},
                     .caption = "Each vendor's best claimed figures, which may come from different tests. The index "
                                "is IOPS × GB/s. It measures nothing, and nothing here is ranked or sorted by it."};
    for (const SpecSheet& sheet : sheets) {
        doc::Cell latency = valueCell(sheet.latency, Unit::Nanoseconds, "not claimed");
        latency.note = sheet.statistic;
        doc::Cell index{.text = "unknown", .tone = doc::Tone::Muted};
        if (const std::optional<double> value = sheet.index()) {
            index = {.text = formatGrouped(*value, 0, *value < 100 ? 2 : 0), .number = doc::Number{*value}};
        }
        table.rows.push_back({{{.text = sheet.candidate, .candidate = grounds.snapshot.placeOf(sheet.candidate)},
                               valueCell(sheet.iops, Unit::PerSecond, "not claimed"),
                               valueCell(sheet.throughput, Unit::BytesPerSecond, "not claimed"),
                               latency,
                               index}});
    }
    return table;
}

std::string findingOn(std::span<const CheckedClaim> claims)
{
    std::map<ClaimOutcome, std::size_t> counts;
    std::size_t figures = 0;
    bool simulated = false;
    std::vector<std::string> contradictory;
    std::vector<std::string> fallShort;
    for (const CheckedClaim& checked : claims) {
        for (const ClaimedFigure& figure : checked.figures) {
            ++counts[std::min(figure.outcome, ClaimOutcome::OtherConditions)];
            if (figure.outcome == ClaimOutcome::NotReached) {
                fallShort.push_back(
                    fmt::format("the {} of {}", figure.name == "iops" ? "IOPS" : figure.name, checked.claim.candidate));
            }
        }
        figures += checked.figures.size();
        simulated = simulated || (checked.trial && checked.trial->simulated);
        if (!checked.contradictions.empty() && std::ranges::count(contradictory, checked.claim.candidate) == 0) {
            contradictory.push_back(checked.claim.candidate);
        }
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [outcome, count] : counts) {
        parts.push_back(
            fmt::format("{} {} {}", count, count == 1 ? "is" : "are",
                        outcome == ClaimOutcome::OtherConditions ? "not tested as claimed" : nameOf(outcome)));
    }
    return fmt::format(
        "Of {}, {}{}.{}{}", plural(figures, "claimed figure"), listText(parts), simulated ? " (simulated)" : "",
        fallShort.empty() || fallShort.size() > 3 ? "" : fmt::format(" Not reached: {}.", listText(fallShort)),
        contradictory.empty() ? "" : fmt::format(" Figures from {} contradict themselves.", listText(contradictory)));
}

/// Empty for a claim that was run as it is stated.
std::string gapIn(const CheckedClaim& checked)
{
    const Claim& claim = checked.claim;
    if (checked.trial && checked.trial->differences.empty()) {
        const std::vector<std::string> unstated = claim.load.unstated();
        const bool open = std::ranges::count(checked.figures, ClaimOutcome::Unproven, &ClaimedFigure::outcome) > 0;
        return open && !unstated.empty() ? fmt::format("The claim {} of {} is too vague to test. Ask for its {}.",
                                                       quote(claim.name), claim.candidate, listText(unstated))
                                         : "";
    }
    return fmt::format(
        "The claim {} of {} was not tested under its conditions. Turn it into a workload, and run that{}.",
        quote(claim.name), claim.candidate,
        claim.load.clients ? " on " + countedText(*claim.load.clients, "node") : "");
}

} // namespace

Topic claimsTopic(const Grounds& grounds)
{
    const CheckedClaims checked = checkClaims(grounds);
    if (checked.claims.empty()) {
        return {
            .gaps = {"No vendor's claim was checked. Enter one on the Decide page, or as a [[claim]] in the plan."}};
    }
    Topic topic{.findings = {findingOn(checked.claims)}};
    topic.blocks.emplace_back(doc::Text{topic.findings.front(), doc::Text::Style::Lead});
    topic.blocks.emplace_back(figuresTable(grounds, checked.claims));
    for (const CheckedClaim& each : checked.claims) {
        addClaim(topic.blocks, each);
        topic.gaps.push_back(gapIn(each));
    }
    std::erase(topic.gaps, "");
    topic.blocks.emplace_back(doc::Heading{"Spec sheets"});
    topic.blocks.emplace_back(sheetTable(grounds, checked.sheets));
    return topic;
}

} // namespace fg

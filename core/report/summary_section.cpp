#include "core/analysis/caveats/company.h"
#include "core/analysis/stall_words.h"
#include "core/decision/cost_words.h"
#include "core/decision/setbacks.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/appraiser.h"
#include "core/record/fault_facts.h"
#include "core/report/laggards.h"
#include "core/report/sections.h"
#include "core/report/standings_tiles.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

using Style = doc::Text::Style;
using Lines = std::vector<std::string>;

// The page is measured in lines of body text, so that it fits whatever lays it out.
constexpr std::size_t bytesInLine = 92;
constexpr std::size_t bytesInNoteLine = 125;
constexpr std::size_t linesOnPage = 34;
constexpr std::size_t linesOfTiles = 6;
constexpr std::size_t bytesInTitleLine = 38;
constexpr std::size_t mostFindings = 6;
constexpr std::size_t mostDoubts = 4;

/// Bytes serve, as the characters that take more of them are mostly wider too.
std::size_t linesIn(std::string_view text)
{
    std::size_t lines = 0;
    for (const std::string_view paragraph : split(text, '\n')) {
        lines += 1 + (paragraph.size() / bytesInLine);
    }
    return lines;
}

std::size_t linesIn(const doc::Block& block)
{
    if (const auto* table = std::get_if<doc::Table>(&block)) {
        return (table->rows.size() + 1) * 4 / 3;
    }
    if (const auto* tiles = std::get_if<doc::Tiles>(&block)) {
        std::size_t lines = linesOfTiles;
        for (const doc::Tiles::Tile& tile : tiles->tiles) {
            lines = std::max(lines, 3 + tile.lines.size());
        }
        return lines;
    }
    const auto* text = std::get_if<doc::Text>(&block);
    if (text != nullptr && text->style == Style::Note) {
        return 1 + (text->text.size() / bytesInNoteLine);
    }
    return text != nullptr ? linesIn(text->text) + (text->tone > doc::Tone::Muted ? 1 : 0) : linesOfTiles;
}

/// Beneath the title, and besides the headings.
std::size_t roomOnPage(const Material& material)
{
    const Audience& audience = material.grounds.audience;
    const bool marked = !material.simulated.empty() || audience.vendor || audience.hideHosts;
    const std::size_t titleLines = std::min<std::size_t>(material.report.text("title").size() / bytesInTitleLine, 3);
    return linesOnPage - (2 * titleLines) - (marked ? 2 : 0) - (material.report.text("logo").empty() ? 0 : 2) -
           (material.report.text("paper") == "Letter" ? 5 : 0);
}

std::size_t mostLinesOfDecision(const Material& material)
{
    return roomOnPage(material) / (material.snapshot.candidates.size() > mostTiles ? 7 : 4);
}

/// Empty for a section that is not printed.
std::string pointerTo(const Part& part)
{
    if (part.number.empty()) {
        return {};
    }
    return (std::isdigit(part.number.front()) != 0 ? "section\u00a0" : "appendix\u00a0") + part.number;
}

std::string withPointer(std::string_view text, const Part& part)
{
    text = trim(text);
    text.remove_suffix(text.ends_with('.') ? 1 : 0);
    if (part.number.empty()) {
        return sentence(text);
    }
    return text.ends_with(')') ? fmt::format("{}; see {}.", text, pointerTo(part))
                               : fmt::format("{} ({}).", text, pointerTo(part));
}

/// As much as fits, up to the end of a word.
std::string beginningOf(const std::string& decision, std::size_t lines)
{
    std::string text = printable(decision, lines * bytesInLine);
    while (linesIn(text) >= lines) {
        const std::size_t space = text.find_last_of(" \n");
        text = space != std::string::npos && space + bytesInLine > text.size() ? text.substr(0, space)
                                                                               : printable(text, text.size() / 4);
    }
    return text.ends_with("…") ? text : text + " …";
}

doc::Blocks decisionOf(const Material& material, std::span<const Part> parts)
{
    if (const std::optional<std::string>& vendor = material.grounds.audience.vendor) {
        return {doc::Text{
            fmt::format("This copy is for the vendor of {}. It leaves out the buyer's decision, "
                        "costs and plans, and gives the other candidates' figures without their names or prices.",
                        *vendor)}};
    }
    const std::string decision(trim(material.report.text("decision")));
    if (decision.empty()) {
        return {doc::Text{"No decision is recorded yet.", Style::Lead}};
    }
    const Part& signatures = partNamed(parts, "signatures");
    if (!decisionIsLong(material) || signatures.number.empty()) {
        return {doc::Text{decision, Style::Quotation}};
    }
    return {doc::Text{beginningOf(decision, mostLinesOfDecision(material)), Style::Quotation},
            doc::Text{fmt::format("The decision is given in full in {}.", pointerTo(signatures)), Style::Note}};
}

std::string findingAt(const Material& material, const Part& part, std::size_t place)
{
    std::string text = part.topic.findings.at(place);
    // The page says it once, at its head.
    for (const char* label : {"Partly simulated: ", "Simulated: ", ", with simulated storage"}) {
        text = material.allSimulated ? replaceAll(text, label, "") : text;
    }
    return withPointer(text, part);
}

/// A section whose first findings are bad news.
struct Setbacks {
    const Part* part = nullptr;
    const char* noun = nullptr;
    std::size_t count = 0;
};

std::vector<Setbacks> setbacksIn(const Material& material, std::span<const Part> parts)
{
    std::vector<Setbacks> all;
    const auto add = [&](std::string_view name, const char* noun, std::size_t (*countOf)(const Grounds&)) {
        const Part& part = partNamed(parts, name);
        if (part.number.empty() || part.topic.findings.empty()) {
            return;
        }
        if (const std::size_t count = countOf != nullptr ? countOf(material.grounds) : part.topic.findings.size();
            count > 0) {
            all.push_back({&part, noun, count});
        }
    };
    add("failure", "failed fault test", failureSetbacks);
    add("interference", "proven slowdown", interferenceSetbacks);
    add("nodes", "node problem", nullptr);
    return all;
}

/// The worst of each section, as far as there is room, and a note that counts the rest. It may be empty.
std::pair<Lines, doc::Text> worstOf(const Material& material, std::span<const Setbacks> setbacks, std::size_t& room)
{
    Lines worst;
    Lines more;
    for (const Setbacks& each : setbacks) {
        std::string text = findingAt(material, *each.part, 0);
        const bool fits = linesIn(text) < room;
        if (fits) {
            room -= linesIn(text);
            worst.push_back(std::move(text));
        }
        if (const std::size_t rest = each.count - (fits ? 1 : 0); rest > 0) {
            more.push_back(fmt::format("{} ({})", plural(rest, (fits ? "more " : "") + std::string(each.noun)),
                                       pointerTo(*each.part)));
        }
    }
    doc::Text note{more.empty() ? "" : fmt::format("Not on this page: {}.", listed(more)), Style::Note};
    room -= more.empty() ? 0 : std::min(room, linesIn(doc::Block(note)));
    return {std::move(worst), std::move(note)};
}

/// The weightiest first, of the sections without setbacks.
Lines findingsIn(const Material& material, std::span<const Part> parts, std::span<const Setbacks> setbacks)
{
    constexpr auto order = std::to_array<std::string_view>(
        {"requirements", "results", "cost", "results", "failure", "brief", "claims", "cost", "scaling", "interference",
         "causes", "results", "requirements", "fit", "growth", "results", "results", "results"});
    Lines lines;
    std::map<std::string_view, std::size_t> taken;
    for (const std::string_view name : order) {
        const Part& part = partNamed(parts, name);
        if (part.number.empty() || std::ranges::count(setbacks, &part, &Setbacks::part) > 0) {
            continue;
        }
        if (const std::size_t next = taken[name]++; next < part.topic.findings.size()) {
            lines.push_back(findingAt(material, part, next));
        }
    }
    return lines;
}

/// Empty without caveats. Runs that failed or are left out are counted elsewhere.
std::string caveatsText(const Material& material)
{
    std::size_t results = 0;
    std::size_t doubtful = 0;
    std::string example;
    for (const MatchedSet& set : material.snapshot.sets) {
        for (const Standing& standing : material.grounds.standingsIn(set)) {
            std::vector<Caveat> caveats = standing.run().counts() ? allCaveats(standing, &set) : std::vector<Caveat>();
            std::erase_if(caveats,
                          [](const Caveat& caveat) { return caveat.code.ends_with("_run") || caveat.code == "moved"; });
            results += standing.run().counts() ? 1 : 0;
            if (!caveats.empty() && doubtful++ == 0) {
                const std::string& message = caveats.front().message;
                example = fmt::format("{} in {}: {}", standing.run().candidate, set.workload,
                                      message.substr(0, message.find(". ")));
            }
        }
    }
    return doubtful == 0 ? ""
                         : fmt::format("{} of {} {} a caveat, {} {}", doubtful, plural(results, "result"),
                                       doubtful == 1 ? "has" : "have", doubtful == 1 ? "that of" : "such as that of",
                                       printable(example, 170));
}

/// Empty unless a run that counts is invalid.
std::string invalidText(const Material& material)
{
    Appraiser appraiser(material.snapshot, material.grounds.standingsIn);
    std::size_t count = 0;
    Lines candidates;
    Lines reasons;
    for (const Run& run : material.snapshot.runs) {
        const Appraisal appraisal = run.counts() ? appraiser.of(material.resultOf(run)) : Appraisal();
        if (appraisal.validity == Validity::Invalid) {
            ++count;
            addOnce(candidates, run.candidate);
            addOnce(reasons, replaceAll(appraisal.deciding.front(), "_", " "));
        }
    }
    return count == 0
               ? ""
               : fmt::format("{} of {} {} invalid, and cannot show what the storage does: {}", plural(count, "run"),
                             printable(listed(candidates, 3), 60), count == 1 ? "is" : "are", listed(reasons, 2));
}

std::string reachText(const Material& material)
{
    const double planned = termIn(material.grounds.terms, "cost").number("gpus").value_or(0);
    std::string text = "The largest test had " + plural(material.mostNodes, "node");
    if (const Run* largest = runWithMostGpus(material.snapshot.runs)) {
        const std::size_t gpus = gpuCount(*largest);
        text += " and " + plural(gpus, gpuNounOf(*largest));
        text += planned > static_cast<double>(gpus) ? fmt::format(", against {:.0f} in the cluster", planned) : "";
    }
    const bool failureTested = std::ranges::any_of(
        material.snapshot.runs, [](const Run& run) { return run.counts() && faultOf(run).has_value(); });
    return failureTested ? text : text + ". Recovery from failure was not tested";
}

Lines doubtsIn(const Material& material, std::span<const Part> parts)
{
    const Part& untested = partNamed(parts, "untested");
    Lines lines{withPointer(material.mostNodes > 0 ? reachText(material)
                                                   : "No run of a plan is complete, so nothing has been measured",
                            untested)};
    if (const std::string invalid = invalidText(material); !invalid.empty()) {
        lines.push_back(withPointer(invalid, partNamed(parts, "runs")));
    }
    for (const char* name : {"match", "runs", "imported"}) {
        const Part& part = partNamed(parts, name);
        if (!part.topic.findings.empty()) {
            lines.push_back(withPointer(join(part.topic.findings, ". "), part));
        }
    }
    if (const Part& part = partNamed(parts, "cost"); !part.number.empty()) {
        const std::optional<CostComparison> cost = costOf(material.grounds);
        if (const std::string open = cost ? firstPlaceDoubt(*cost) : ""; !open.empty()) {
            lines.push_back(withPointer(open, part));
        }
    }
    for (const Subject& subject : material.subjects) {
        if (const std::string laggard = laggardDoubt(subject); !laggard.empty()) {
            lines.push_back(withPointer(laggard, partNamed(parts, "results")));
            break;
        }
    }
    if (const std::string caveats = caveatsText(material); !caveats.empty()) {
        lines.push_back(withPointer(caveats, partNamed(parts, "results")));
    }
    if (const Lines single = singleRepeats(material); !single.empty()) {
        lines.push_back(withPointer("One repeat cannot show a difference, and a candidate has no more than that in " +
                                        (single.size() == 1 ? single.front() : plural(single.size(), "comparison")),
                                    untested));
    }
    // Whatever else there is to doubt outweighs the size of the test, which the section that it points to repeats.
    std::ranges::rotate(lines, lines.begin() + 1);
    return lines;
}

/// Those that fit, or else the shortest.
Lines fitting(const Lines& all, std::size_t most, std::size_t& room)
{
    Lines kept;
    for (const std::string& text : all) {
        if (kept.size() < most && linesIn(text) <= room) {
            kept.push_back(text);
            room -= std::min(room, linesIn(text));
        }
    }
    return kept.empty() && !all.empty() ? Lines{std::ranges::min(all, {}, &std::string::size)} : kept;
}

doc::Blocks findingBlocks(const Material& material, std::span<const Part> parts, std::size_t room)
{
    const std::vector<Setbacks> setbacks = setbacksIn(material, parts);
    auto [findings, note] = worstOf(material, setbacks, room);
    Lines others = findingsIn(material, parts, setbacks);
    if (!setbacks.empty()) {
        std::erase_if(others, [&](const std::string& text) { return linesIn(text) > room; });
    }
    std::ranges::move(fitting(others, mostFindings - findings.size(), room), std::back_inserter(findings));
    if (findings.empty() && note.text.empty()) {
        return {};
    }
    doc::Blocks blocks{doc::Heading{"Findings"}};
    if (!findings.empty()) {
        blocks.emplace_back(doc::List{std::move(findings)});
    }
    if (!note.text.empty()) {
        blocks.emplace_back(std::move(note));
    }
    return blocks;
}

} // namespace

bool decisionIsLong(const Material& material)
{
    return linesIn(trim(material.report.text("decision"))) > mostLinesOfDecision(material);
}

doc::Blocks summarySection(const Material& material, std::span<const Part> parts)
{
    doc::Blocks blocks;
    if (!material.simulated.empty()) {
        blocks.emplace_back(doc::Text{
            material.allSimulated ? "Every result in this report is simulated. None comes from real storage."
                                  : fmt::format("Figures of {} are simulated. They do not come from real storage.",
                                                listed(material.simulated, 4)),
            Style::Body, doc::Tone::Doubt});
    }
    std::ranges::move(decisionOf(material, parts), std::back_inserter(blocks));
    std::ranges::move(candidatesAtAGlance(material, parts), std::back_inserter(blocks));
    std::size_t room = roomOnPage(material);
    for (const doc::Block& block : blocks) {
        room -= std::min(room, linesIn(block));
    }
    std::size_t forDoubts = room * 2 / 5;
    room -= forDoubts;
    const Lines allDoubts = doubtsIn(material, parts);
    const Lines doubts = fitting(allDoubts, mostDoubts, forDoubts);
    room += forDoubts;
    std::ranges::move(findingBlocks(material, parts, room), std::back_inserter(blocks));
    blocks.insert(blocks.end(), {doc::Heading{"Reasons for doubt"}, doc::List{doubts}});
    if (doubts.size() < allDoubts.size()) {
        blocks.emplace_back(
            doc::Text{fmt::format("There are more, beside the results and in {} and {}.",
                                  pointerTo(partNamed(parts, "untested")), pointerTo(partNamed(parts, "runs"))),
                      Style::Note});
    }
    return blocks;
}

} // namespace fg

#include "core/analysis/stall_words.h"
#include "core/decision/cells.h"
#include "core/decision/grounds.h"
#include "core/decision/requirements.h"
#include "core/decision/requirements_findings.h"
#include "core/decision/topics.h"
#include "core/measure/lists.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

using Line = Scorecard::Line;

constexpr std::size_t mostPictures = 4;

std::string timingText(WhenSet timing, std::string_view whose)
{
    return fmt::format("set {} {} runs", nameOf(timing), whose);
}

/// None where it differs among the candidates that have runs.
std::optional<WhenSet> sharedTiming(const Line& line)
{
    std::set<WhenSet> timings;
    for (const Ruling& ruling : line.rulings) {
        if (ruling.timing) {
            timings.insert(*ruling.timing);
        }
    }
    if (timings.size() > 1) {
        return std::nullopt;
    }
    return timings.empty() ? WhenSet::Before : *timings.begin();
}

/// Which of several cases decided. Empty where there is only one.
std::string decidingCase(const Line& line, const Ruling& ruling)
{
    if (line.cases < 2) {
        return {};
    }
    const bool isPart = lowerCase(ruling.workload) != lowerCase(line.requirement.workload);
    return isPart ? ruling.workload + ", " + ruling.scale : ruling.scale;
}

doc::Cell verdictCell(const Line& line, const Ruling& ruling)
{
    const Judgement& judgement = ruling.judgement;
    const std::string where = decidingCase(line, ruling);
    return {.text = std::string(nameOf(judgement.outcome)),
            .note =
                joinedIfAny({judgement.obstacles.empty() ? "" : judgement.obstacles.front().brief,
                             where.empty() ? "" : (judgement.outcome == Outcome::Pass ? "closest at " : "at ") + where,
                             ruling.timing && !sharedTiming(line) ? timingText(*ruling.timing, "its") : "",
                             ruling.excludedRuns > 0 ? plural(ruling.excludedRuns, "run") + " excluded" : ""},
                            " · "),
            .tone = toneOf(judgement.outcome),
            .strong = true,
            .link = {.choice = ruling.key}};
}

doc::Cell valueCell(const Grounds& grounds, const Line& line, const Ruling& ruling)
{
    const Judgement& judgement = ruling.judgement;
    doc::Cell cell = figureCell(judgement.value, judgement.unit);
    cell.text = judgement.value ? judgement.valueText() : cell.text;
    // It need not be the scale that the rest of a report speaks of.
    cell.text += judgement.value && line.cases > 1 ? fmt::format(" at {} scale", ruling.scale) : "";
    const auto set = std::ranges::find(grounds.snapshot.sets, ruling.key, &MatchedSet::key);
    const bool isStall = judgement.value && judgement.unit == Unit::Percent && set != grounds.snapshot.sets.end();
    cell.note =
        joinedIfAny({judgement.intervalText(), judgement.host, isStall ? stallBasisOf(set->sample()) : ""}, " · ");
    cell.link.choice = ruling.key;
    return cell;
}

void addRows(doc::Table& table, const Grounds& grounds, const Line& line)
{
    const Requirement& requirement = line.requirement;
    const std::string name = requirement.term.text("name");
    const std::optional<WhenSet> timing = sharedTiming(line);
    doc::Row verdicts{{{.text = name.empty() ? requirement.workload : name,
                        .note = joinedIfAny({name.empty() ? "" : requirement.workload,
                                             requirement.scale.empty() ? "every scale" : requirement.scale},
                                            " · "),
                        .strong = true,
                        .link = {.term = requirement.term.id}}},
                      true};
    doc::Row values{{{.text = requirement.condition(),
                      .note = timing ? timingText(*timing, "the") : "",
                      .link = {.term = requirement.term.id}}}};
    for (const Ruling& ruling : line.rulings) {
        verdicts.cells.push_back(verdictCell(line, ruling));
        values.cells.push_back(valueCell(grounds, line, ruling));
    }
    table.rows.push_back(std::move(verdicts));
    table.rows.push_back(std::move(values));
}

doc::Table scorecardTable(const Grounds& grounds, const Scorecard& card)
{
    doc::Table table{.title = "Scorecard",
                     .columns = {{"Requirement"}},
                     .rows = {{{{.text = "Requirements met", .strong = true}}}},
                     .caption = "Each figure is of all repeats together, with the 95% interval of the repeats' mean "
                                "beneath it. Of several scales, the one that came out worst is shown. A pass or a fail "
                                "takes an interval that lies wholly on one side of the "
                                "limit. A requirement that was set after runs may have been fitted to them."};
    for (const Score& score : card.scores) {
        table.columns.push_back(grounds.candidateColumn(score.candidate, doc::Column::Kind::Words));
        table.rows.front().cells.push_back(scoreCell(score));
    }
    for (const Line& line : card.lines) {
        addRows(table, grounds, line);
    }
    return table;
}

/// Candidates that need the same share a row.
doc::Table settlingTable(const Scorecard& card)
{
    doc::Table table{.title = "What would settle the unproven",
                     .columns = {{"Requirement"}, {"Unproven for"}, {"Why, and what to do"}}};
    for (const Line& line : card.lines) {
        const auto first = std::ssize(table.rows);
        for (std::size_t place = 0; place < line.rulings.size(); ++place) {
            const std::string remedy = line.rulings[place].judgement.settle();
            if (remedy.empty()) {
                continue;
            }
            const auto same = std::find_if(table.rows.begin() + first, table.rows.end(),
                                           [&](const doc::Row& row) { return row.cells.back().text == remedy; });
            if (same != table.rows.end()) {
                same->cells[1].text += ", " + card.scores[place].candidate;
            } else {
                table.rows.push_back({{{.text = line.requirement.title(), .link = {.term = line.requirement.term.id}},
                                       {card.scores[place].candidate},
                                       {remedy}},
                                      first == std::ssize(table.rows)});
            }
        }
    }
    return table;
}

/// Only where a candidate has figures and does not pass: how far off it is, and how sure that is, then matter.
std::optional<doc::Picture> pictureOf(const Line& line, std::span<const Score> scores)
{
    if (std::ranges::none_of(line.rulings, [](const Ruling& each) {
            return each.judgement.value && each.judgement.outcome != Outcome::Pass;
        })) {
        return std::nullopt;
    }
    doc::Repeats repeats{.unit = line.requirement.metric->unit(), .limits = line.requirement.limits()};
    std::vector<std::string> verdicts;
    for (std::size_t place = 0; place < scores.size(); ++place) {
        const Ruling& ruling = line.rulings[place];
        const Judgement& judgement = ruling.judgement;
        if (!judgement.value) {
            continue;
        }
        repeats.lines.push_back({scores[place].candidate, place, judgement.simulated, judgement.repeats});
        if (judgement.interval) {
            repeats.lines.back().interval = {judgement.interval->low, judgement.interval->high};
        }
        const std::string where = decidingCase(line, ruling);
        verdicts.push_back(fmt::format("{} {}{}", scores[place].candidate, nameOf(judgement.outcome),
                                       where.empty() ? "" : " (" + where + ")"));
    }
    return doc::Picture{line.requirement.title(),
                        fmt::format("Each repeat and the 95% interval, against {}: {}.", line.requirement.condition(),
                                    join(verdicts, ", ")),
                        std::move(repeats), true};
}

void addPictures(doc::Blocks& blocks, const Scorecard& card)
{
    std::size_t drawn = 0;
    for (const Line& line : card.lines) {
        if (std::optional<doc::Picture> picture = pictureOf(line, card.scores); picture && drawn++ < mostPictures) {
            blocks.emplace_back(std::move(*picture));
        }
    }
}

void addReasons(doc::Blocks& blocks, const Scorecard& card)
{
    doc::List reasons;
    for (const Line& line : card.lines) {
        if (const std::string note = line.requirement.term.text("note"); !note.empty()) {
            reasons.items.push_back(line.requirement.title() + ": " + note);
        }
    }
    if (!reasons.items.empty()) {
        blocks.emplace_back(doc::Heading{"Why these limits"});
        blocks.emplace_back(std::move(reasons));
    }
}

} // namespace

Topic requirementsTopic(const Grounds& grounds)
{
    const Scorecard card = scorecardOf(grounds);
    if (card.lines.empty()) {
        return {.gaps = {"No requirement is set, so no candidate can pass or fail. Add one on Decide, or as a "
                         "[[requirement]] in the plan."}};
    }
    Topic topic{.findings = findingsOn(card)};
    topic.blocks.emplace_back(doc::Text{join(topic.findings, " "), doc::Text::Style::Lead});
    topic.blocks.emplace_back(scorecardTable(grounds, card));
    if (doc::Table settling = settlingTable(card); !settling.rows.empty()) {
        for (const doc::Row& row : settling.rows) {
            topic.gaps.push_back(
                fmt::format("“{}” is unproven for {}. {}", row.cells[0].text, row.cells[1].text, row.cells[2].text));
        }
        topic.blocks.emplace_back(std::move(settling));
    }
    addPictures(topic.blocks, card);
    addReasons(topic.blocks, card);
    return topic;
}

} // namespace fg

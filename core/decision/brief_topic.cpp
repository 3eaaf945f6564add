#include "core/analysis/decision/procurement.h"
#include "core/analysis/decision/vendor_units.h"
#include "core/decision/subjects.h"
#include "core/decision/topics.h"
#include "core/measure/text.h"
#include "core/query/tested_system.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

doc::Cell enteredCell(const std::string& text, const Procurement& brief)
{
    return {.text = text.empty() ? "open" : text,
            .tone = text.empty() ? doc::Tone::Muted : doc::Tone::Plain,
            .link = {.term = brief.term}};
}

doc::Cell matchCell(const BriefPair& pair)
{
    if (!pair.differs) {
        return {.text = "unknown", .tone = doc::Tone::Muted};
    }
    return *pair.differs ? doc::Cell{.text = "differs", .tone = doc::Tone::Bad}
                         : doc::Cell{.text = "same", .tone = doc::Tone::Good};
}

doc::Table pairsTable(const Grounds& grounds, std::span<const Procurement> briefs)
{
    doc::Table table{.title = "Tested against quoted",
                     .columns = {{"Candidate"}, {"Item"}, {"Tested"}, {"Quoted"}, {"Match"}},
                     .caption = "Entered, unless it says that the runs found it."};
    for (const Procurement& brief : briefs) {
        for (const BriefPair& pair : brief.pairs) {
            const bool first = &pair == brief.pairs.data();
            doc::Cell tested = enteredCell(pair.tested, brief);
            tested.note = pair.fromRuns ? "found by the runs" : "";
            if (!pair.otherwiseFound.empty()) {
                tested.note = "the runs found " + pair.otherwiseFound;
            }
            table.rows.push_back({{first ? grounds.candidateCell(brief.candidate) : doc::Cell{},
                                   {.text = std::string(pair.label)},
                                   tested,
                                   enteredCell(pair.quoted, brief),
                                   matchCell(pair)},
                                  first});
        }
    }
    return table;
}

doc::Table measuredTable(const Grounds& grounds, std::span<const Procurement> briefs)
{
    doc::Table table{.title = "The tested system, as measured",
                     .columns = {{"Item"}},
                     .caption =
                         "Read by the agents. Servers and clients are those of the latest run at the largest scale."};
    for (const Procurement& brief : briefs) {
        table.columns.push_back(grounds.candidateColumn(brief.candidate, doc::Column::Kind::Words));
        const std::vector<BriefAnswer> items = testedSystemOf(grounds.snapshot, brief.candidate);
        for (std::size_t row = 0; row < items.size(); ++row) {
            if (row == table.rows.size()) {
                table.rows.push_back({{{.text = std::string(items[row].label)}}});
            }
            table.rows[row].cells.push_back(items[row].text.empty()
                                                ? doc::Cell{.text = "not collected", .tone = doc::Tone::Muted}
                                                : doc::Cell{.text = items[row].text});
        }
    }
    std::erase_if(table.rows, [](const doc::Row& row) {
        return std::all_of(row.cells.begin() + 1, row.cells.end(),
                           [](const doc::Cell& cell) { return cell.tone == doc::Tone::Muted; });
    });
    return table;
}

doc::Table rolesTable(const Grounds& grounds, std::span<const Procurement> briefs)
{
    doc::Table table{.title = "Interfaces and the DPU", .columns = {{"Role"}}};
    for (const BriefAnswer& answer : briefs.front().answers) {
        table.rows.push_back({{{.text = std::string(answer.label)}}, answer.key == "dpu_runs"});
    }
    for (const Procurement& brief : briefs) {
        table.columns.push_back({brief.candidate, doc::Column::Kind::Words, grounds.snapshot.placeOf(brief.candidate)});
        for (std::size_t row = 0; row < brief.answers.size(); ++row) {
            const BriefAnswer& answer = brief.answers[row];
            table.rows[row].cells.push_back(enteredCell(answer.applies ? answer.text : "–", brief));
        }
    }
    return table;
}

doc::Table questionsTable(const Grounds& grounds, std::span<const Procurement> briefs)
{
    doc::Table table{.title = "Open questions for the vendor", .columns = {{"Candidate"}, {"Ask"}}};
    for (const Procurement& brief : briefs) {
        if (!brief.questions.empty()) {
            table.rows.push_back({{{.text = brief.candidate, .candidate = grounds.snapshot.placeOf(brief.candidate)},
                                   {.text = join(brief.questions, "\n")}},
                                  true});
        }
    }
    return table;
}

std::string findingOn(std::span<const Procurement> briefs)
{
    std::vector<std::string> differing;
    bool complete = true;
    for (const Procurement& brief : briefs) {
        std::vector<std::string> items;
        for (const BriefPair& pair : brief.pairs) {
            complete = complete && pair.differs.has_value();
            if (pair.differs.value_or(false)) {
                items.push_back(lowerCase(pair.label));
            }
        }
        if (!items.empty()) {
            differing.push_back(fmt::format("{} ({})", brief.candidate, join(items, ", ")));
        }
    }
    if (!differing.empty()) {
        return fmt::format("What is quoted differs from what was tested for {}.", listText(differing));
    }
    return complete ? "What is quoted is what was tested."
                    : "It is not yet known whether all that is quoted is what was tested.";
}

} // namespace

Topic briefTopic(const Grounds& grounds)
{
    std::vector<Procurement> briefs;
    std::vector<std::string> open;
    for (const std::string& candidate : subjectsOf(grounds)) {
        briefs.push_back(procurementOf(candidate, grounds.terms, grounds.snapshot.runs));
        if (!briefs.back().questions.empty()) {
            open.push_back(candidate);
        }
    }
    Topic topic;
    if (doc::Table measured = measuredTable(grounds, briefs); !measured.rows.empty()) {
        topic.blocks.emplace_back(std::move(measured));
    }
    if (briefs.empty() || termsIn(grounds.terms, "brief").empty()) {
        topic.gaps = {"What was tested is not set against what is quoted. Fill in the procurement brief on the Decide "
                      "page, or as a [[brief]] in the plan."};
        return topic;
    }
    topic.findings = {findingOn(briefs)};
    topic.blocks.insert(topic.blocks.begin(),
                        {doc::Text{topic.findings.front(), doc::Text::Style::Lead}, pairsTable(grounds, briefs)});
    topic.blocks.emplace_back(rolesTable(grounds, briefs));
    for (const Procurement& brief : briefs) {
        if (!brief.note.empty()) {
            topic.blocks.emplace_back(doc::Text{brief.candidate + ": " + brief.note});
        }
    }
    if (!open.empty()) {
        topic.blocks.emplace_back(questionsTable(grounds, briefs));
        topic.gaps.push_back(
            fmt::format("The procurement brief has open questions for {}. Put them to the vendor.", listText(open)));
    }
    return topic;
}

} // namespace fg

#include "app/window/results/sheet_notes.h"

#include "app/window/parts/text.h"
#include "app/window/results/emblem.h"
#include "core/measure/text.h"
#include "core/query/bucket_tables.h"

#include <algorithm>

namespace fg {
namespace {

bool restsOnFewSamples(const Card& card)
{
    return std::ranges::any_of(card.figures, &Figure::fewSamples);
}

/// Each once, under the names of all the candidates that have it.
void addOnce(std::vector<Note>& notes, Tone tone, const Card& card, const std::string& text)
{
    const QString body = qtText(text);
    if (const auto same = std::ranges::find(notes, body, &Note::body); same != notes.end()) {
        same->heading += ", " + qtText(card.name);
    } else {
        notes.push_back({tone, (tone == Tone::Warning ? "⚠ " : "") + qtText(card.name), body});
    }
}

/// A line for each, as the notes are narrow, and endpoints can be many and long.
Note noteOfEndpoints(const CompareView::Table& table)
{
    QStringList lines;
    for (const std::vector<std::string>& row : table.rows) {
        std::vector<std::string> figures;
        for (std::size_t column = 1; column < row.size(); ++column) {
            figures.push_back(replaceAll(table.heading[column] + ' ' + row[column], " ", "\u00a0"));
        }
        lines << qtText(row.front() + ": " + join(figures, ", "));
    }
    return {.heading = qtText(table.title), .body = lines.join(QChar::LineSeparator)};
}

/// With a column for each candidate, as the notes are narrow and the operations many.
Note noteOf(const CompareView::Table& table)
{
    if (table.heading.front() == endpointHeading) {
        return noteOfEndpoints(table);
    }
    Note note{.heading = qtText(table.title)};
    for (std::size_t column = 0; column < table.heading.size(); ++column) {
        QStringList& cells = note.table.emplace_back(column == 0 ? QString() : qtText(table.heading[column]));
        for (const std::vector<std::string>& row : table.rows) {
            cells << qtText(row.at(column));
        }
    }
    return note;
}

} // namespace

std::vector<Note> notesOf(const CompareView& view)
{
    std::vector<Note> notes;
    if (!view.matched) {
        notes.push_back({.tone = Tone::Warning, .heading = "⚠ Matching", .body = qtText(view.match)});
    }
    for (const Card& card : view.cards) {
        if (card.compliance && card.compliance->outcome != Outcome::Pass) {
            const Emblem emblem = emblemOf(card.compliance->outcome);
            notes.push_back({emblem.tone, emblem.sign + qtText(card.name) + ": requirements",
                             qtText(join(card.compliance->details, "\n")).replace('\n', QChar::LineSeparator)});
        }
    }
    for (const Card& card : view.cards) {
        for (const Caveat& caveat : card.caveats) {
            addOnce(notes, Tone::Warning, card, caveat.message);
        }
    }
    if (std::ranges::any_of(view.cards, restsOnFewSamples)) {
        notes.push_back(
            {.tone = Tone::Warning,
             .heading = "Few samples",
             .body = "Fewer than ten operations lie beyond a marked percentile. Run for longer to trust it."});
    }
    for (const Card& card : view.cards) {
        for (const std::string& remark : card.remarks) {
            addOnce(notes, Tone::Plain, card, remark);
        }
    }
    std::ranges::transform(view.tables, std::back_inserter(notes), noteOf);
    if (!view.cacheNote.empty()) {
        notes.push_back({.heading = "Caches", .body = qtText(view.cacheNote)});
    }
    return notes;
}

} // namespace fg

#include "app/window/results/sheet_notes.h"

#include "app/window/parts/text.h"

#include <algorithm>

namespace fg {
namespace {

bool restsOnFewSamples(const Card& card)
{
    return std::ranges::any_of(card.figures, &Figure::fewSamples);
}

/// Each once, under the names of all the candidates that have it.
std::vector<Note> caveatsOf(const std::vector<Card>& cards)
{
    std::vector<Note> notes;
    for (const Card& card : cards) {
        for (const Caveat& caveat : card.caveats) {
            const QString body = qtText(caveat.message);
            if (const auto same = std::ranges::find(notes, body, &Note::body); same != notes.end()) {
                same->heading += ", " + qtText(card.name);
            } else {
                notes.push_back({.tone = Tone::Warning, .heading = "⚠ " + qtText(card.name), .body = body});
            }
        }
    }
    return notes;
}

} // namespace

std::vector<Note> notesOf(const CompareView& view)
{
    std::vector<Note> notes;
    if (!view.matched) {
        notes.push_back({.tone = Tone::Warning, .heading = "⚠ Matching", .body = qtText(view.match)});
    }
    std::ranges::move(caveatsOf(view.cards), std::back_inserter(notes));
    if (std::ranges::any_of(view.cards, restsOnFewSamples)) {
        notes.push_back(
            {.tone = Tone::Warning,
             .heading = "Few samples",
             .body = "Fewer than ten operations lie beyond a marked percentile. Run for longer to trust it."});
    }
    if (!view.cacheNote.empty()) {
        notes.push_back({.heading = "Caches", .body = qtText(view.cacheNote)});
    }
    return notes;
}

} // namespace fg

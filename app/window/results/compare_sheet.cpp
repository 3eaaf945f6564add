#include "app/window/results/compare_sheet.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"

#include <algorithm>

namespace fg {
namespace {

/// By their places in the evaluation. A card knows whether these very runs were simulated.
std::vector<CandidateEntry> candidatesOf(const std::vector<Card>& cards)
{
    std::vector<CandidateEntry> candidates;
    for (const Card& card : cards) {
        candidates.resize(std::max(candidates.size(), card.candidate + 1));
        candidates[card.candidate] = {.name = card.name, .simulated = card.simulated};
    }
    return candidates;
}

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
    notes.push_back({.heading = "Reading the figures",
                     .body = "Cards and plots pool all nodes and repeats, without warm-up. A comparison is with the "
                             "baseline, and its brackets hold the 95% interval over the repeats."});
    return notes;
}

} // namespace

CompareSheet::CompareSheet()
{
    QVBoxLayout* aside = makeColumn(2);
    aside->addWidget(percentiles_, 1);
    QVBoxLayout* notes = makeColumn(8);
    notes->setContentsMargins(0, 6, 0, 4);
    notes->addWidget(new Line("heading", Tone::Plain, notes_->accessibleName()));
    notes->addWidget(notes_);
    notes_->setMaximumHeight(240);
    aside->addLayout(notes, 1);

    QHBoxLayout* figures = makeRow(18);
    figures->addWidget(timePlots_, 65);
    figures->addLayout(aside, 35);

    QVBoxLayout* column = makeColumn(12, this);
    column->setContentsMargins(24, 0, 20, 10);
    column->addWidget(finding_);
    column->addWidget(cards_);
    column->addLayout(figures, 1);
}

void CompareSheet::setView(const CompareView& view)
{
    const std::vector<CandidateEntry> candidates = candidatesOf(view.cards);
    finding_->setText(qtText(view.finding));
    cards_->setCards(view.cards);
    timePlots_->setPlots(view.plots, candidates);
    percentiles_->setTitle(operationOf(view.plots) + " latency by percentile" +
                           originOf(view.plots.percentiles, candidates));
    percentiles_->plot(view.plots.percentiles);
    notes_->setNotes(notesOf(view));
}

} // namespace fg

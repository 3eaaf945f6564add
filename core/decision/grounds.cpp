#include "core/decision/grounds.h"

#include "core/decision/veil.h"
#include "core/query/compliance.h"
#include "core/store/terms.h"

#include <algorithm>

namespace fg {

Grounds::Grounds(const std::filesystem::path& file, Audience readers)
    : evaluation(file),
      audience(std::move(readers)),
      snapshot(file),
      terms(termsOf(file)),
      title(snapshot.store.title()),
      notes(snapshot.store.notes()),
      standingsIn(standingsFrom(snapshot))
{
    if (!audience.vendor && !audience.hideHosts) {
        return;
    }
    Veil veil(audience, snapshot.candidates, snapshot.runs);
    if (audience.vendor) {
        audience.vendor = veil.vendor();
        notes.clear();
    }
    for (Run& run : snapshot.runs) {
        veil.cover(run);
    }
    for (std::string& name : snapshot.candidates) {
        name = veil.candidate(name);
    }
    for (RunNote& note : notes) {
        note.text = veil.words(note.text);
    }
    title = veil.words(title);
    terms = veil.covered(terms);
    snapshot.sets = matchRuns(snapshot.runs, snapshot.candidates);
    snapshot.searches = findSearches(snapshot.runs, snapshot.candidates);
}

doc::Cell Grounds::candidateCell(const std::string& name) const
{
    return {.text = name, .note = isSimulated(name) ? "simulated" : "", .candidate = snapshot.placeOf(name)};
}

doc::Column Grounds::candidateColumn(const std::string& name, doc::Column::Kind kind) const
{
    return {name + (isSimulated(name) ? " (simulated)" : ""), kind, snapshot.placeOf(name)};
}

bool Grounds::isSimulated(const std::string& candidate) const
{
    return std::ranges::any_of(snapshot.runs,
                               [&](const Run& run) { return run.candidate == candidate && run.simulated(); });
}

} // namespace fg

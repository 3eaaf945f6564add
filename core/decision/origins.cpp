#include "core/decision/origins.h"

#include <algorithm>

namespace fg {

Origins::Origins(const Grounds& basis) : grounds(basis), snapshot(basis.snapshot)
{
    std::ranges::copy_if(snapshot.candidates, std::back_inserter(simulated),
                         [&](const std::string& name) { return grounds.isSimulated(name); });
    allSimulated = !snapshot.runs.empty() && std::ranges::all_of(snapshot.runs, &Run::simulated);
}

doc::Cell Origins::candidateCell(const std::string& name) const
{
    const bool marked = !allSimulated && std::ranges::find(simulated, name) != simulated.end();
    return {.text = name, .note = marked ? "simulated" : "", .candidate = snapshot.placeOf(name)};
}

doc::Column Origins::candidateColumn(const std::string& name, doc::Column::Kind kind) const
{
    return allSimulated ? doc::Column{name, kind, snapshot.placeOf(name)} : grounds.candidateColumn(name, kind);
}

std::string Origins::titled(const std::string& title) const
{
    return allSimulated ? title + " (simulated)" : title;
}

doc::Text Origins::lead(const std::string& finding) const
{
    const char* origin = allSimulated ? "Simulated: " : "Partly simulated: ";
    return {(simulated.empty() ? "" : origin) + finding, doc::Text::Style::Lead};
}

} // namespace fg

#include "core/decision/grounds.h"

#include "core/store/terms.h"

#include <algorithm>

namespace fg {

Grounds::Grounds(const std::filesystem::path& file, Audience readers)
    : evaluation(file), audience(std::move(readers)), snapshot(file), terms(termsOf(file))
{
}

const std::vector<Standing>& Grounds::standingsIn(const MatchedSet& set) const
{
    const auto found = standings_.find(&set);
    return found != standings_.end() ? found->second : standings_[&set] = snapshot.standingsIn(set);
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

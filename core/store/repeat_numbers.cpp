#include "core/store/repeat_numbers.h"

#include <algorithm>

namespace fg {

RepeatNumbers::RepeatNumbers(std::span<const Run> here, std::span<const Run> there)
{
    std::set<std::pair<std::string, int>> known;
    for (const Run& run : there) {
        trials_[trialOf(run)][placeOf(run)].used.insert(run.repeat);
        // A run that does not count there, such as a copy taken in mid-run, left its number free to be used again.
        if (run.counts()) {
            known.emplace(run.uuid, run.repeat);
        }
    }
    for (const Run& run : here) {
        Numbers& numbers = trials_[trialOf(run)][placeOf(run)];
        numbers.used.insert(run.repeat);
        numbers.countsHere |= run.counts();
        if (run.counts() && !known.contains({run.uuid, run.repeat})) {
            numbers.taken.insert(run.repeat);
        }
    }
}

int RepeatNumbers::numberFor(const Run& run)
{
    Numbers& numbers = trials_.at(trialOf(run)).at(placeOf(run));
    if (!numbers.taken.contains(run.repeat)) {
        return run.repeat;
    }
    const auto [entry, isNew] = numbers.moved.try_emplace(run.repeat, 1);
    while (isNew && !numbers.used.insert(entry->second).second) {
        ++entry->second;
    }
    return entry->second;
}

bool RepeatNumbers::isElsewhere(const Run& run) const
{
    const std::map<Place, Numbers>& places = trials_.at(trialOf(run));
    return !places.at(placeOf(run)).countsHere &&
           std::ranges::any_of(places, [](const auto& place) { return place.second.countsHere; });
}

} // namespace fg

#include "core/query/appraiser.h"

#include "core/analysis/caveats/company.h"
#include "core/query/snapshot.h"

#include <algorithm>

namespace fg {

Appraiser::Appraiser(const Snapshot& snapshot, StandingsOf standings)
    : snapshot_(snapshot), standings_(std::move(standings))
{
    for (const MatchedSet* set : snapshot.setsAndTrials()) {
        for (std::size_t entry = 0; entry < set->entries.size(); ++entry) {
            for (const Run* run : set->entries[entry].runs) {
                companies_[{run->id, run->leadStream}] = {set, entry};
            }
        }
    }
}

const std::vector<Caveat>& Appraiser::sharedIn(Company company)
{
    const Entry& entry = company.set->entries.at(company.entry);
    if (const auto known = shared_.find(&entry); known != shared_.end()) {
        return known->second;
    }
    return shared_[&entry] = standings_ ? sharedCaveats(standings_(*company.set).at(company.entry), company.set)
                                        : sharedCaveats(snapshot_.standingOf(entry), company.set);
}

Appraisal Appraiser::of(const Result& result)
{
    std::vector<Caveat> caveats = caveatsOf(result);
    // A run that is excluded or replaced is compared with nothing, but its nodes can still be with each other.
    const auto company = companies_.find({result.run.id, result.run.leadStream});
    std::ranges::copy(company != companies_.end() ? sharedIn(company->second)
                                                  : sharedCaveats(Standing({result}), nullptr),
                      std::back_inserter(caveats));
    return appraise(result, std::move(caveats));
}

} // namespace fg

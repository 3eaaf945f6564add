#include "core/query/staging.h"

#include "core/query/snapshot.h"

namespace fg {
namespace {

std::optional<Standing> withoutStaging(const Snapshot& snapshot, const Run& staged)
{
    for (const MatchedSet& set : snapshot.sets) {
        const Entry* entry = set.entryOf(staged.candidate);
        if (entry != nullptr && entry->counts() && differsOnlyInStaging(staged, *entry->runs.front())) {
            return snapshot.standingOf(*entry);
        }
    }
    return std::nullopt;
}

} // namespace

std::vector<StagingRow> readStaging(const std::filesystem::path& evaluation)
{
    const Snapshot snapshot(evaluation);
    std::vector<StagingRow> rows;
    for (const MatchedSet& set : snapshot.sets) {
        for (const Entry& entry : set.entries) {
            const Run& run = *entry.runs.front();
            if (!entry.counts() || run.lead().setting("staging") != "true") {
                continue;
            }
            const std::optional<Standing> unstaged = withoutStaging(snapshot, run);
            if (const auto staging = stagingOf(snapshot.standingOf(entry), unstaged ? &*unstaged : nullptr)) {
                rows.push_back({set.workload, set.scale, entry.candidate, run.simulated(), *staging});
            }
        }
    }
    return rows;
}

} // namespace fg

#include "core/query/staging.h"

#include "core/query/snapshot.h"

#include <fmt/core.h>

namespace fg {

std::optional<Staging> stagingIn(const Snapshot& snapshot, const Standing& standing)
{
    if (!isStaged(standing.run())) {
        return std::nullopt;
    }
    const Entry* entry = counterpartOf(standing.run(), snapshot.sets, differsOnlyInStaging);
    if (entry == nullptr) {
        return stagingOf(standing, nullptr);
    }
    const Standing unstaged = snapshot.standingOf(*entry);
    return stagingOf(standing, &unstaged);
}

std::string payoffText(const Staging& staging)
{
    if (staging.payoff != Staging::Payoff::After) {
        return staging.payoff == Staging::Payoff::Never ? "never" : "unknown";
    }
    return fmt::format("after {:.{}f} epochs", staging.epochs, staging.epochs < 10 ? 2 : 0);
}

std::vector<StagingRow> readStaging(const std::filesystem::path& evaluation)
{
    const Snapshot snapshot(evaluation);
    std::vector<StagingRow> rows;
    for (const MatchedSet& set : snapshot.sets) {
        for (const Entry& entry : set.entries) {
            const Run& run = *entry.runs.front();
            if (!entry.counts() || !isStaged(run)) {
                continue;
            }
            if (const std::optional<Staging> staging = stagingIn(snapshot, snapshot.standingOf(entry))) {
                rows.push_back({set.workload, set.scale, entry.candidate, run.simulated(), *staging});
            }
        }
    }
    return rows;
}

} // namespace fg

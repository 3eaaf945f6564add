#include "app/cli/staging_output.h"

#include "app/cli/table.h"
#include "core/measure/units.h"

#include <fmt/core.h>

namespace fg {
namespace {

constexpr std::array payoffNames{"unknown", "never", "after"};

} // namespace

std::string stagingText(std::span<const StagingRow> rows)
{
    if (rows.empty()) {
        return "";
    }
    const auto time = [](std::optional<Duration> epoch) { return epoch ? format(*epoch) : "not known"; };
    Table table({"Workload", "Scale", "Candidate", ">Staging", ">Epoch, staged", ">Epoch, unstaged", "Pays"});
    bool lacksRuns = false;
    for (const auto& [workload, scale, candidate, simulated, staging] : rows) {
        table.add({workload, scale, candidate + (simulated ? " (simulated)" : ""), format(staging.time),
                   time(staging.stagedEpoch), time(staging.unstagedEpoch), payoffText(staging)});
        lacksRuns = lacksRuns || !staging.unstagedEpoch;
    }
    return fmt::format(
        "Staging to local disks, by the slowest node. Epochs follow from the workload's step time.\n\n{}{}\n",
        table.text("  "), lacksRuns ? "  To learn when it pays, run the workload with staging = [false, true].\n" : "");
}

Json stagingJson(const StagingRow& row)
{
    const Staging& staging = row.staging;
    const auto seconds = [](std::optional<Duration> epoch) { return epoch ? Json(toSeconds(*epoch)) : Json(); };
    return {{"workload", row.workload},
            {"scale", row.scale},
            {"candidate", row.candidate},
            {"simulated", row.simulated},
            {"seconds", toSeconds(staging.time)},
            {"staged_epoch_seconds", seconds(staging.stagedEpoch)},
            {"unstaged_epoch_seconds", seconds(staging.unstagedEpoch)},
            {"pays", payoffNames.at(static_cast<std::size_t>(staging.payoff))},
            {"epochs", staging.payoff == Staging::Payoff::After ? Json(staging.epochs) : Json()}};
}

} // namespace fg

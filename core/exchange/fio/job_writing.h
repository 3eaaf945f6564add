#pragma once

#include "core/exchange/fio/job_settings.h"

namespace fg {

/// Where a job finds its data, and how it reaches it.
struct FioTarget {
    /// As fio's `directory` or, for a device, its `filename` must have it.
    std::string place;
    /// The start of its files' names, under `place`.
    std::string prefix;
    bool isDevice = false;
    /// What stands for the engine "auto": "io_uring" or "sync". Empty for what a node usually takes.
    std::string autoEngine;
};

/// Why fio cannot do this `block` workload there, worded as a `reason` is. Empty when it can.
std::string fioObstacle(const WorkloadSettings& block, const FioTarget& target);
/// Without what fio has no option for, and with the rate that it can keep.
WorkloadSettings asFioRuns(const WorkloadSettings& block, const FioTarget& target);

/// The options that make the load. There must be no obstacle.
std::vector<FioOption> fioLoadOptions(const WorkloadSettings& block, const FioTarget& target);
/// Those, with a `description` from which `blockSettingsOf` gets `asFioRuns` again, and what an import needs reported.
/// A job that runs `inMix` is told apart from the same one alone.
std::vector<FioOption> fioJobOptions(const WorkloadSettings& block, const FioTarget& target, bool inMix = false);
/// A job that writes the dataset beforehand and reports nothing. None where there is no dataset to write.
std::vector<FioOption> fioDatasetOptions(const WorkloadSettings& block, const FioTarget& target);

/// Sentences: where fio will differ from the workload.
std::vector<std::string> fioDifferences(const WorkloadSettings& block, const FioTarget& target);

} // namespace fg

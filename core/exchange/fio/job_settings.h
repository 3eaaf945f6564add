#pragma once

#include "core/settings/workload_settings.h"

#include <span>
#include <string>
#include <vector>

namespace fg {

struct FioOption {
    /// Any of fio's names for it: "bs", "blocksize".
    std::string name;
    /// Empty for a switch that stands alone.
    std::string value;

    bool operator==(const FioOption&) const = default;
};

/// An option of another tool that no setting stands for.
struct LeftOption {
    /// As the source spells it: "iodepth_batch=8".
    std::string option;
    /// For people, in lower case and without a full stop.
    std::string reason;
    /// False for what only names, places or reports.
    bool shapesLoad = true;

    bool operator==(const LeftOption&) const = default;
};

/// What one fio job asks, as a `block` workload.
struct FioJobSettings {
    /// Those that the options give or that fio's defaults imply, for one node. `WorkloadSettings` accepts them.
    SettingTexts settings;
    /// The keys that the options leave open, as a job that ends by size does "duration". None means that the settings
    /// are complete.
    std::vector<std::string> unknown;
    std::vector<LeftOption> leftOut;
    /// Sentences: what was read otherwise than a reader may expect.
    std::vector<std::string> notes;
    /// Why the job is no `block` workload at all, as a `reason` is worded. It then has no settings.
    std::string obstacle;
    /// How many of fio's jobs the settings stand for. That is not always "workers": a pool of threads is one worker.
    std::uint64_t jobs = 1;

    /// Those of `leftOut` that shape the load.
    [[nodiscard]] std::vector<std::string> otherOptions() const;
};

/// `options` are in the order in which fio reads them: the global ones, then the job's, with `numjobs` as it was
/// given. A job that we exported, if its load was not edited, gives exactly the settings that it was made from.
/// Nothing is thrown: a value that cannot be read is left out.
FioJobSettings blockSettingsOf(std::span<const FioOption> options);

} // namespace fg

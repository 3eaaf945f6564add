#pragma once

#include "core/record/run.h"
#include "core/store/kept_sources.h"
#include "core/terms/term.h"

#include <stop_token>

namespace fg {

/// All that one import adds to an evaluation.
struct ImportParcel {
    struct Item {
        Run run;
        /// Of all its nodes together, from tick 0.
        std::vector<Interval> ticks;
    };

    std::string candidate;
    std::vector<Item> runs;
    Terms claims;
    /// Each with its bytes, which the caller holds.
    std::vector<std::pair<KeptSource, std::string_view>> sources;
};

/// All or nothing. It makes the evaluation if there is none. Throws BadInput, Error or Cancelled.
void storeParcel(const std::filesystem::path& evaluation, const ImportParcel& parcel, const std::stop_token& stop,
                 const std::function<void(double)>& progress);

} // namespace fg

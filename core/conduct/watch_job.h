#pragma once

#include "core/conduct/conduct.h"

namespace fg {

struct WatchRequest {
    /// Empty for "job".
    std::string name;
    /// Whose path the job uses. It may be left out if the plan has only one.
    std::optional<std::string> candidate;
    /// Without one, it goes on until it is stopped.
    std::optional<Duration> length;
};

/// Throws BadInput, without saying where the text came from.
Duration parseWatchLength(std::string_view text);

/// Those of the plan's commands that watching needs: none of its workloads' or faults'.
std::vector<std::string> commandsToWatch(const Plan& plan);

/// Runs the probes on the candidate's clients and servers, with no load, and stores that as a run. Nothing is written
/// to the candidate. A stop is its normal end. Throws BadInput or Error; Cancelled only before the watching began.
RunId watchJob(const Plan& plan, const WatchRequest& request, const std::filesystem::path& evaluation,
               const Conduct& conduct);

} // namespace fg

#pragma once

#include "core/analysis/decision/network.h"
#include "core/analysis/job/profile.h"

// What follows from a job's profile. Both need one that has figures.
namespace fg {

/// A workload that asks of each node's storage what the job did.
struct FittedWorkload {
    std::string name;
    std::string kind;
    /// The TOML beneath [[workload]], with a comment on each assumption.
    std::vector<std::string> lines;
    /// Those comments, as "KEY: why", and what the workload leaves out.
    std::vector<std::string> assumptions;

    /// The whole table, to append to a plan.
    [[nodiscard]] std::string toml() const;
};

FittedWorkload fitWorkload(const JobProfile& profile, const std::string& name);

/// What the job moved, at the size at which it was watched, over the links that were `entered`, or else over the one
/// that was seen to carry it.
NetworkInputs networkInputsOf(const JobProfile& profile, const NetworkInputs& entered);
/// The same as the keys of [network], with their values in TOML. One that is unknown is empty.
std::vector<std::pair<std::string, std::string>> networkKeysOf(const NetworkInputs& inputs);

} // namespace fg

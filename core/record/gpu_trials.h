#pragma once

#include "core/record/telemetry.h"

#include <filesystem>
#include <memory>

namespace fg {

/// What a test of the ways to a node's GPUs ran, before it is judged.
struct GpuTrials {
    struct Trial {
        /// "cufile reads".
        std::string workload;
        /// Why it has no run, where that is known.
        std::string problem;
    };

    std::string host;
    std::string path;
    /// Of the node at rest.
    NodeProfile profile;
    std::vector<std::pair<Signal, double>> readings;
    std::vector<Trial> trials;
    /// It holds their runs.
    std::filesystem::path evaluation;
    /// Unless the user named the evaluation, it is removed with the last copy of this.
    std::shared_ptr<const void> keeper;
    /// A line for whatever could not be removed from the node.
    std::vector<std::string> leftBehind;
};

} // namespace fg

#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fg {

/// A workload that a term can name, with what can be asked of it.
struct WorkloadOffer {
    std::string name;
    /// "read.p99". The governing metric comes first.
    std::vector<std::string> metrics;

    bool operator==(const WorkloadOffer&) const = default;
};

/// In the order of running, and a sweep before its values. Throws BadInput or Error.
std::vector<WorkloadOffer> readWorkloadOffers(const std::filesystem::path& evaluation);

} // namespace fg

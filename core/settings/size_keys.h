#pragma once

#include "core/settings/workload_settings.h"

#include <set>

namespace fg {

/// The settings that decide how large some workloads' datasets are, to name in a refusal.
class SizeKeys {
public:
    /// Passes over a workload without a dataset.
    void add(const WorkloadSettings& settings);
    /// "dataset_size or vectors".
    [[nodiscard]] std::string text() const;

private:
    std::set<std::string> keys_;
};

} // namespace fg

#pragma once

#include "core/analysis/thresholds.h"
#include "core/query/alert.h"
#include "core/record/telemetry.h"

#include <set>

namespace fg {

class StoreReader;

/// The alerts that a run's telemetry raises: about drives after warm-up, and about paths and links at any time.
class SignalWatch {
public:
    /// Reads the beats that are new, or with other thresholds all again.
    void advance(const StoreReader& store, const Run& run, const Thresholds& thresholds);

    /// Without their source.
    [[nodiscard]] std::vector<Alert> alerts() const;

private:
    struct Breach {
        /// None in a slim copy, which keeps no beats.
        std::optional<RunTime> first;
        double worst = 0;
        std::string worstPlace;
        std::set<std::string> places;
    };

    [[nodiscard]] bool hasBreach(const NodeGists& node) const;
    void judge(const std::string& host, const Signal& signal, double value, std::optional<RunTime> at);
    void judge(const NodeTracks& tracks);

    Thresholds thresholds_;
    /// By watched node: how far its beats have been read.
    std::vector<RunTime> read_;
    /// By the place of their rule.
    std::map<std::size_t, Breach> breaches_;
    std::vector<Alert> losses_;
};

} // namespace fg

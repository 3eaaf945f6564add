#pragma once

#include "core/analysis/decision/scorecard.h"

#include <filesystem>

namespace fg {

struct ComparisonRow {
    std::string workload;
    std::string scale;
    std::string fingerprint;
    std::string metric;
    std::string baseline;
    std::string candidate;
    /// Pooled over nodes and repeats.
    std::optional<double> baselineValue;
    std::optional<double> value;
    Contrast contrast;
    bool fewSamples = false;
    bool simulated = false;
    /// Whether either side is.
    bool imported = false;
};

struct ComparisonReport {
    std::vector<ComparisonRow> rows;
    std::vector<Unmatched> unmatched;

    struct Doubt {
        std::string workload;
        std::string scale;
        std::string candidate;
        Caveat caveat;
    };
    std::vector<Doubt> caveats;
};

/// Every metric of every candidate against the baseline, wherever both have complete, matched runs. Without a name,
/// the baseline of each set is its first such candidate. Throws BadInput for a name that the evaluation lacks.
ComparisonReport readComparison(const std::filesystem::path& evaluation, const std::optional<std::string>& baseline);

/// Of every candidate, or only of the one named. Throws BadInput for a name that the evaluation lacks.
Scorecard readScorecard(const std::filesystem::path& evaluation, const std::optional<std::string>& candidate = {});

} // namespace fg

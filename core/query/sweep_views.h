#pragma once

#include "core/analysis/curve.h"
#include "core/query/views.h"

namespace fg {

/// One sweep at one scale.
struct SweepView {
    Choice choice;
    /// As the plan calls it.
    std::string name;
    /// "read", "write", "read and write", "query", ...
    std::string operation;
    /// The finding on the knees, and a card for each candidate at its knee. It has no plots.
    CompareView summary;
    /// The rule for the knee. Empty where it does not apply.
    std::string kneeNote;
    /// In the order of the cards.
    std::vector<Curve> curves;
    LoadFigure figure;
};

// Both throw BadInput or Error.
SweepView readSweepView(const std::filesystem::path& evaluation, const std::string& choiceKey, bool hideNames = false);
std::vector<SweepView> readSweepViews(const std::filesystem::path& evaluation);

struct Snapshot;
std::vector<SweepView> sweepViewsIn(const Snapshot& snapshot);

} // namespace fg

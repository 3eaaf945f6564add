#pragma once

#include "core/analysis/capacity.h"
#include "core/query/views.h"

namespace fg {

/// One search at one scale.
struct SearchView {
    Choice choice;
    /// As the plan calls it.
    std::string name;
    /// What was sought, in percent.
    double busy = 0;
    /// The finding, and a card for each candidate. It has no plots.
    CompareView summary;
    /// Both are in the order of the cards. The lines are of percent busy by GPUs per node.
    std::vector<Capacity> capacities;
    std::vector<Series> lines;
};

// Both throw BadInput or Error.
SearchView readSearchView(const std::filesystem::path& evaluation, const std::string& choiceKey,
                          bool hideNames = false);
std::vector<SearchView> readSearchViews(const std::filesystem::path& evaluation);

struct Snapshot;
std::vector<SearchView> searchViewsIn(const Snapshot& snapshot);

} // namespace fg

#pragma once

#include "core/plan/plan.h"
#include "core/query/results.h"
#include "core/query/search_views.h"
#include "core/query/staging.h"
#include "core/query/sweep_views.h"

namespace fg {

struct Thresholds;

class Grounds;
struct Snapshot;

// The output that scripts rely on: keys may be added, but none may change or go. docs/commands.md describes it.

std::string planJson(const Plan& plan);
std::string resultsJson(const Snapshot& snapshot, const Thresholds& thresholds, bool withSignals);
std::string comparisonJson(const ComparisonReport& comparison, std::span<const SweepView> sweeps,
                           std::span<const SearchView> searches, std::span<const StagingRow> staging,
                           const Scorecard& requirements, const Grounds& grounds);

} // namespace fg

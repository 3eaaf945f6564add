#pragma once

#include "core/analysis/result.h"
#include "core/analysis/thresholds.h"
#include "core/query/alert.h"

namespace fg {

class StoreReader;

/// Those of a stored run, in order of time and without their source. It reads every pooled tick.
std::vector<Alert> alertsOf(const StoreReader& store, const Result& result, const Thresholds& thresholds);

/// It is known only once the run has finished.
std::optional<Alert> fallbackAlertOf(const Result& result, const Thresholds& thresholds);

} // namespace fg

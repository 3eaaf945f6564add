#pragma once

#include "app/cli/json_parts.h"
#include "core/analysis/result.h"
#include "core/record/telemetry.h"

namespace fg {

class StoreReader;
struct Thresholds;

/// Null for a plain number.
Json unitJson(Unit unit);
Json changeJson(const StateChange& change);
/// Null for a run without telemetry.
Json telemetryJson(const StoreReader& store, const Result& result, bool withSignals);
Json alertsJson(const StoreReader& store, const Result& result, const Thresholds& thresholds);
Json diagnosesJson(const StoreReader& store, const Run& run);

} // namespace fg

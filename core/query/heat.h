#pragma once

#include "core/analysis/metric.h"
#include "core/record/heat.h"
#include "core/store/reader.h"

#include <span>

namespace fg {

/// A metric over the ticks in [fromTick, toTick), with a row per host and the repeats merged. A column is a tick, or
/// as many as keep it to about 25,000 of the file's rows. Empty when the file has no time by node, as in a slim copy.
Heat nodeHeat(const StoreReader& store, std::span<const Run* const> repeats, const Metric& metric,
              std::int64_t fromTick, std::int64_t toTick);

/// The share of an operation in each band of latency, with all nodes pooled. The slowest band comes first.
Heat latencyHeat(const StoreReader& store, const Run& run, const std::string& operation, std::int64_t fromTick,
                 std::int64_t toTick);

} // namespace fg

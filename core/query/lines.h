#pragma once

#include "core/query/snapshot.h"
#include "core/query/viewpoint.h"
#include "core/query/views.h"

namespace fg {

struct Thresholds;

/// Empty plots for runs like this one.
Plots plotsFor(const Run& run, bool withWarmup, const Lens& lens = {});

/// Adds one candidate's lines over time, with its runs merged tick by tick, and its events. It covers the plots' time
/// axis. Where that has too many ticks to read at once, it takes those that outline it, so that no spike is lost.
/// With thresholds, alerts are among the events.
void addTimeLines(Plots& plots, const StoreReader& store, std::span<const Run* const> runs, std::size_t place,
                  const Thresholds* thresholds = nullptr);
/// The same, and first makes the time axis long enough.
void addLines(Plots& plots, const Snapshot& snapshot, std::span<const Run* const> runs);

/// One candidate's runs, and its place.
using RunsAndPlace = std::pair<std::vector<const Run*>, std::size_t>;
/// The same for several candidates at once, each on a thread of its own.
Plots withTimeLines(Plots plots, const std::filesystem::path& evaluation, std::span<const RunsAndPlace> candidates);

/// That of the run's candidate in the evaluation, for a run under its stored names.
std::size_t placeOf(const StoreReader& store, const Run& run);
/// A line with no points yet.
Series seriesOf(const Run& run, std::size_t place);
/// Nanoseconds by percentile, as far as ten samples lie beyond it.
std::vector<Point> byPercentile(const Interval& interval, const std::string& operation);

/// `whole`, with the points of `part` in place of its own over the time that `part` covers.
Plots spliced(Plots whole, const Plots& part);

} // namespace fg

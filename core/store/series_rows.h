#pragma once

#include "core/record/run.h"
#include "core/store/sqlite.h"

namespace fg {

/// Of one stream. The longest that a plan can ask for has a third of these.
inline constexpr std::int64_t mostTicksOfAStream = 20'000'000;
inline constexpr Duration longestStoredTime = 24h * 365;

/// Which line of intervals: one node's or the pool's, in single ticks or in roll-ups.
struct SeriesKey {
    RunId run = 0;
    std::uint32_t stream = 0;
    std::int64_t span = 1;
    std::int64_t node = 0;
};

struct IntervalRow {
    Interval interval;
    /// How many ticks it holds. A run's last roll-up can hold fewer than its span.
    std::int64_t ticks = 1;
};

void insertInterval(Database& database, const SeriesKey& key, const IntervalRow& row);
/// Moves a stream's single ticks later, with their completion times.
void shiftTicks(Database& database, RunId run, std::uint32_t stream, std::int64_t ticks, Duration interval);
/// One past the last measured tick that the line holds; 0 when it holds none.
std::int64_t selectEnd(Database& database, const SeriesKey& key);
/// The rows that start in [from, to), in order. With `only`, other operations are left out.
std::vector<IntervalRow> selectIntervals(Database& database, const SeriesKey& key, std::int64_t from, std::int64_t to,
                                         std::optional<std::string_view> only = {});

} // namespace fg
